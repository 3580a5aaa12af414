from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone, translation

# A worker or a running job that has been silent for this long is taken for dead.
SILENCE = timedelta(seconds=settings.SECONDS_OF_SILENCE)
# A worker that has work, and has made no progress for this long, is stalled.
STALL_TIMEOUT = 2 * SILENCE


def current_language() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


class Queue(models.TextChoices):
    """Each has its own worker, so that training blocks no marking and marking blocks no mail."""

    MARKING = "marking"
    TRAINING = "training"
    GENERAL = "general"


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.WAITING, State.RUNNING)

    task = models.CharField(max_length=100)
    queue = models.CharField(max_length=20, choices=Queue)
    arguments = models.JSONField(default=dict)
    # The task and its arguments as one string, by which a repeated request joins the job that waits.
    key = models.CharField(max_length=300, db_index=True)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    # Counts the claims. A worker that was taken for dead holds an old number, and can't write over its successor.
    run = models.PositiveIntegerField(default=0)
    crashes = models.PositiveSmallIntegerField(default=0)
    # What one run has settled, for the next to go on from.
    notes = models.JSONField(default=dict)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True)
    # Of whoever asked for it, since they read its message.
    language = models.CharField(max_length=10, default=current_language)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    beat_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue"]), models.Index(fields=["key", "state"])]

    def __str__(self) -> str:
        return f"{self.task} ({self.state})"

    @property
    def is_over(self) -> bool:
        return self.state not in self.UNFINISHED


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(beat_at__gte=timezone.now() - SILENCE)

    def progressing(self) -> "WorkerQuerySet":
        return self.alive().filter(progress_at__gte=timezone.now() - STALL_TIMEOUT)


class Worker(models.Model):
    name = models.CharField(max_length=300, unique=True)
    queue = models.CharField(max_length=20, choices=Queue)
    beat_at = models.DateTimeField()
    # From `progress.ProgressMonitor`.
    progress_at = models.DateTimeField(default=timezone.now)
    # The same for every process that has the same secret key.
    fingerprint = models.CharField(max_length=64, default="")

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class FilePiece(models.Model):
    """Part of a file in `storage.DatabaseStorage`."""

    name = models.CharField(max_length=300)
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "number"], name="one_piece_a_number")]

    def __str__(self) -> str:
        return f"{self.name} ({self.number})"
