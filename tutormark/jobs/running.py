"""Claiming a job, running it and recording how it ended."""

import errno
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.jobs.models import SILENCE, Job
from tutormark.jobs.queueing import TASKS

log = logging.getLogger(__name__)

MOST_CRASHES = 3
RETRY_DELAY = SILENCE * 2 / 3
SECONDS_BETWEEN_REPORTS = 0.5
# SQLite's writers look for a free lock at least this often.
SECONDS_TO_GIVE_WAY = 0.11
CRASHED = gettext_lazy("This stopped on an unexpected error. The server's log has the details.")


class Postponed(Exception):
    """Something that the job needs is away. It shows `message`, and tries again after `delay`."""

    def __init__(self, message: str, delay: timedelta = RETRY_DELAY) -> None:
        super().__init__(message)
        self.delay = delay


class Failed(Exception):
    """The job can't succeed, and the message says why."""


class Stopped(Exception):
    """The job was cancelled, or handed to another worker."""


class Run:
    """One worker's claim on a job."""

    # The one that this process is busy with, for the heartbeat.
    current: "Run | None" = None
    # Claims and checks by this process, from which the heartbeat detects progress.
    report_count = 0

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported_at = 0.0

    def _claim(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, run=self.job.run, state=Job.State.RUNNING)

    def update(self, **fields: object) -> bool:
        return bool(self._claim().update(beat_at=timezone.now(), **fields))

    def check(self, **fields: object) -> None:
        """Go on only if the job is still this worker's."""
        Run.report_count += 1
        if not self.update(**fields):
            raise Stopped

    def progress(self, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._reported_at >= SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            self.check(done=done, total=total)

    def checkpoint(self) -> None:
        """Part of the work is stored for good. Earlier crashes, such as restarts of the site, no longer count."""
        self.check(crashes=0, message="")
        self.job.crashes = 0

    def note(self, **facts: object) -> None:
        """For a later run of this job to find in `job.notes`."""
        self.job.notes |= facts
        self.check(notes=self.job.notes)

    @contextmanager
    def batch(self) -> Iterator[None]:
        """One transaction of a long job. Whoever has been waiting to write goes before the next."""
        started = time.monotonic()
        with transaction.atomic():
            self.check()
            yield
        if connection.vendor == "sqlite":
            time.sleep(min(time.monotonic() - started, SECONDS_TO_GIVE_WAY))

    def twins(self) -> QuerySet[Job]:
        """Other unfinished jobs of the same task and arguments."""
        return Job.objects.filter(key=self.job.key, state__in=Job.UNFINISHED).exclude(pk=self.job.pk)

    def wait_for_twin(self) -> None:
        """For work that two workers must not do at once."""
        if self.twins().filter(state=Job.State.RUNNING).exists():
            raise Postponed(_("Another worker is doing the same."))

    def holds_up_others(self) -> bool:
        return Job.objects.filter(queue=self.job.queue, state=Job.State.WAITING, due_at__lte=timezone.now()).exists()

    @contextmanager
    def saying(self, message: str) -> Iterator[None]:
        self.check(message=message)
        yield
        self.check(message="")


def run_job(job_id: int) -> None:
    now = timezone.now()
    waiting = Job.objects.filter(pk=job_id, state=Job.State.WAITING, due_at__lte=now)
    if not waiting.update(state=Job.State.RUNNING, run=F("run") + 1, beat_at=now):
        return
    Run.report_count += 1
    run = Run.current = Run(Job.objects.get(pk=job_id))
    translation.activate(run.job.language)
    try:
        _record(run, _outcome(run))
    finally:
        translation.deactivate()
        Run.current = None


def _outcome(run: Run) -> dict[str, object]:
    """Do the work, and say what the job's row is to hold."""
    try:
        TASKS[run.job.task].function(run, **run.job.arguments)
    except Stopped:
        return {}
    except Postponed as reason:
        return _postponed(str(reason), reason.delay)
    except Failed as reason:
        return {"state": Job.State.FAILED, "message": str(reason)}
    except Exception as error:
        log.exception("Job %s (%s) was interrupted.", run.job.pk, run.job.task)
        if _is_outage(error):
            return _postponed(_("The database is away or a disk is full. The work is kept, and is tried again."))
        return after_crash(run.job, RETRY_DELAY)
    return {"state": Job.State.DONE, "message": "", "notes": {}}


def _is_outage(error: Exception) -> bool:
    """No fault of the job's, so it doesn't count as a crash."""
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return is_full or isinstance(error, OperationalError | InterfaceError)


def _postponed(message: str, delay: timedelta = RETRY_DELAY) -> dict[str, object]:
    return {"state": Job.State.WAITING, "due_at": timezone.now() + delay, "message": message}


def after_crash(job: Job, delay: timedelta) -> dict[str, object]:
    crashes = job.crashes + 1
    if crashes < MOST_CRASHES:
        return {"state": Job.State.WAITING, "crashes": crashes, "due_at": timezone.now() + delay}
    return {"state": Job.State.FAILED, "crashes": crashes, "message": str(CRASHED)}


def _record(run: Run, outcome: dict[str, object]) -> None:
    """Waits for the database if need be. Left as running, the job would be taken for one that killed its worker."""
    while True:
        try:
            run.update(**outcome)
        except (OperationalError, InterfaceError):
            connection.close()
            time.sleep(1)
        else:
            return
