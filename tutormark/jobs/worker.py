"""A Celery worker for one queue, with the heartbeat and the sweeper beside it."""

import logging
import os
import socket
import threading

from django.db import DatabaseError, InterfaceError, close_old_connections
from django.utils import timezone

from tutormark.celery import app
from tutormark.jobs import secret
from tutormark.jobs.models import SILENCE, Worker
from tutormark.jobs.progress import ProgressMonitor
from tutormark.jobs.queueing import TASKS
from tutormark.jobs.running import Run, run_job
from tutormark.jobs.sweeping import sweep

log = logging.getLogger(__name__)

SECONDS_BETWEEN_BEATS = SILENCE.total_seconds() / 10

app.task(name="run_job")(run_job)


def work(queue: str) -> None:
    secret.check()
    name = f"{queue}-{os.getpid()}@{socket.gethostname()}"
    Worker.objects.filter(beat_at__lt=timezone.now() - SILENCE).delete()
    for task in TASKS.values():
        if task.at_start and task.queue == queue:
            task.enqueue()
    stopping = threading.Event()
    heart = threading.Thread(target=_beat, args=[name, queue, stopping], daemon=True)
    heart.start()
    try:
        # Solo, because torch does not survive a fork.
        options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["--quiet", "worker", f"--queues={queue}", f"--hostname={name}", *options])
    finally:
        stopping.set()
        heart.join()
        Worker.objects.filter(name=name).delete()


def _beat(name: str, queue: str, stopping: threading.Event) -> None:
    swept_during, monitor = None, ProgressMonitor(queue)
    while not stopping.is_set():
        try:
            close_old_connections()
            alive = {"queue": queue, "beat_at": timezone.now(), "fingerprint": secret.fingerprint()}
            Worker.objects.update_or_create(name=name, defaults=alive | {"progress_at": monitor.get_last_progress()})
            if run := Run.current:
                run.update()
            # Once during a job, or a long one would fill the broker with copies.
            if run is None or run is not swept_during:
                sweep(queue, run.job if run else None)
                swept_during = run
        except (DatabaseError, InterfaceError) as error:
            log.warning("The heartbeat can't use the database, and will try again: %s", error)
        except Exception:
            log.exception("The heartbeat failed, and will try again.")
        stopping.wait(SECONDS_BETWEEN_BEATS)
