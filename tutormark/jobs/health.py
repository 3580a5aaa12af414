"""Detecting workers that are stalled, or that stopped without deleting their row."""

import time
from datetime import timedelta

from django.utils import timezone

from tutormark.jobs.models import SILENCE, Job, Worker, WorkerQuerySet

# Longer than `serve` takes to stop its workers, which send heartbeats until then.
SHUTDOWN_TIMEOUT = timedelta(seconds=5)
POLL_INTERVAL_SECONDS = 0.2


def find_stalled_queues() -> list[str]:
    """Return the queues that have a registered worker or an overdue job, but no worker that makes progress."""
    overdue_jobs = Job.objects.filter(state__in=Job.UNFINISHED, due_at__lt=timezone.now() - SILENCE)
    queues = {*Worker.objects.values_list("queue", flat=True), *overdue_jobs.values_list("queue", flat=True).distinct()}
    return sorted(queues.difference(Worker.objects.progressing().values_list("queue", flat=True)))


def wait_until_stopped(workers: WorkerQuerySet) -> bool:
    """Return whether all of `workers` have stopped, or False as soon as one proves to be running.

    A killed worker leaves its row behind, so a recent heartbeat proves nothing. This waits until each row expires,
    for up to SILENCE, or has a heartbeat later than SHUTDOWN_TIMEOUT from now.
    """
    shutdown_deadline = timezone.now() + SHUTDOWN_TIMEOUT
    while workers.alive().exists():
        if workers.filter(beat_at__gt=shutdown_deadline).exists():
            return False
        time.sleep(POLL_INTERVAL_SECONDS)
    return True
