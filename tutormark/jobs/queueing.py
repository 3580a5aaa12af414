"""Declaring tasks, and asking for them to be run."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tutormark.jobs.broker import send
from tutormark.jobs.models import Job, Queue, Worker

TASKS: dict[str, "Task"] = {}


@dataclass(frozen=True)
class Task:
    """A function of a `Run` and some ids. Running it twice must do no harm."""

    name: str
    queue: Queue
    function: Callable[..., None]
    at_start: bool

    def key(self, **arguments: int) -> str:
        return " ".join([self.name, *(f"{name}={value}" for name, value in sorted(arguments.items()))])

    def enqueue(self, **arguments: int) -> Job:
        """Store the job in the caller's transaction, unless the same one is still waiting."""
        key = self.key(**arguments)
        with transaction.atomic():
            if (job := _waiting(key)) is None:
                job = Job.objects.create(task=self.name, queue=self.queue, key=key, arguments=arguments)
                transaction.on_commit(partial(send, job))
        return job

    def schedule(self, due_at: datetime, **arguments: int) -> None:
        """As `enqueue`, for a time. The same job, if it is waiting for a later one, is brought forward."""
        key = self.key(**arguments)
        with transaction.atomic():
            job = _waiting(key)
            if job and job.due_at <= due_at:
                return
            job = job or Job(task=self.name, queue=self.queue, key=key, arguments=arguments)
            job.due_at = due_at
            job.save()
            # The sweeper sends one that is not due yet.
            if due_at <= timezone.now():
                transaction.on_commit(partial(send, job))

    def hold_up(self, **arguments: int) -> str:
        """Why this work isn't moving, in words for a page, or nothing if it is."""
        if warning := get_worker_warning(self.queue):
            return warning
        latest = Job.objects.filter(key=self.key(**arguments)).order_by("pk").last()
        if latest and latest.state == Job.State.CANCELLED:
            return _("This work was cancelled. Retry it under Background jobs, below your list of courses.")
        return latest.message if latest else ""


def _waiting(key: str) -> Job | None:
    """Locked, so that no worker starts it before the caller commits. A second job is better than a wait for a lock."""
    return Job.objects.select_for_update(no_key=True, skip_locked=True).filter(key=key, state=Job.State.WAITING).first()


def get_worker_warning(queue: str) -> str:
    """Return why no worker takes the jobs of `queue`, or an empty string if one does."""
    workers = Worker.objects.filter(queue=queue)
    if workers.progressing().exists():
        return ""
    if workers.alive().exists():
        message = _("The %(queue)s worker has stalled. The work is kept. Tell whoever runs this site.")
    else:
        message = _("No %(queue)s worker is running. The work is kept, and goes on when one starts.")
    return message % {"queue": queue}


def task(name: str, queue: Queue, *, at_start: bool = False) -> Callable[[Callable[..., None]], Task]:
    """Declare a task. Jobs store its name, so keep that. `at_start` also runs it whenever its worker starts."""

    def declare(function: Callable[..., None]) -> Task:
        TASKS[name] = Task(name, queue, function, at_start)
        return TASKS[name]

    return declare


def cancel(job: Job) -> bool:
    """And any other job of the same work, which would take it up. A running job stops when it next reports."""
    unfinished = Job.objects.filter(key=job.key, state__in=Job.UNFINISHED)
    return bool(unfinished.update(state=Job.State.CANCELLED, message=""))


def retry(job: Job) -> bool:
    """Run it now, whether it failed, was cancelled or waits for a later time."""
    idle = Job.objects.filter(pk=job.pk).exclude(state__in=[Job.State.RUNNING, Job.State.DONE])
    if is_idle := bool(idle.update(state=Job.State.WAITING, crashes=0, message="", due_at=timezone.now())):
        transaction.on_commit(partial(send, job))
    return is_idle
