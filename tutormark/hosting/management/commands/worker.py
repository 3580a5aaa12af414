import os
import sys
import warnings
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from tutormark.hosting import check_ups
from tutormark.hosting.supervisor import end_with_supervisor
from tutormark.jobs.models import Queue
from tutormark.jobs.worker import work

# The models use every core, and pages come first. On Linux this leaves a thread a third of a normal thread's share.
# A lower priority would starve it beside busy programs, even while it holds the database's write lock.
MODEL_WORKER_NICENESS = 5


class Command(BaseCommand):
    help = "Run one Celery worker. `tutormark serve` runs one for each queue."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=Queue.values, required=True)

    def handle(self, *, queue: str, **options: Any) -> None:
        end_with_supervisor()
        check_ups.up_to_date()
        # Celery would print this for each worker. `serve` says it once.
        warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
        if queue != Queue.GENERAL and sys.platform != "win32":
            os.nice(MODEL_WORKER_NICENESS)
        work(queue)
