"""Deciding whether a worker makes progress. Its heartbeat thread runs even while its main thread is blocked."""

import time
from datetime import datetime

from django.utils import timezone

from tutormark.jobs.models import Job
from tutormark.jobs.running import Run

# A job that does not report, as while it loads a model, shows progress by using this much CPU time.
MIN_CPU_SECONDS = 0.5


class ProgressMonitor:
    """For the heartbeat thread of a worker of `queue`."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self._progress_at = timezone.now()
        self._report_count = Run.report_count
        self._cpu_seconds = _measure_cpu_seconds()

    def get_last_progress(self) -> datetime:
        """Return when the worker last claimed a job, reported, computed, or had nothing to do."""
        now, cpu_seconds = timezone.now(), _measure_cpu_seconds()
        if Run.current:
            has_progressed = cpu_seconds - self._cpu_seconds >= MIN_CPU_SECONDS
        else:
            has_progressed = not Job.objects.filter(queue=self.queue, state=Job.State.WAITING, due_at__lte=now).exists()
        if has_progressed or Run.report_count != self._report_count:
            self._progress_at, self._report_count, self._cpu_seconds = now, Run.report_count, cpu_seconds
        return self._progress_at


def _measure_cpu_seconds() -> float:
    """Return the CPU time of every thread of this process but the calling one."""
    return time.process_time() - time.thread_time()
