from datetime import timedelta
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self

from django.core.files import File
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.utils import timezone

from tutormark.courses.models.assessments import Assessment
from tutormark.courses.models.courses import Course
from tutormark.courses.models.parcels import Parcel, Piece
from tutormark.files.reading import Source
from tutormark.jobs.models import Job

# `privacy.tidy` then deletes it.
KEPT_UNCONFIRMED = timedelta(days=1)


class PendingUpload(models.Model):
    """Files on their way into a course. Their bytes are dropped once their rows are stored."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    parcel = models.OneToOneField(Parcel, models.SET_NULL, null=True, related_name="+")
    # The one that stores the rows.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        abstract = True

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # The foreign key points the other way, so no cascade would reach them.
        post_delete.connect(lambda instance, **_: instance.drop_files(), sender=cls, weak=False)

    def get_absolute_url(self) -> str:
        """Its preview."""
        raise NotImplementedError

    @property
    def chooser_url(self) -> str:
        """The page on which to choose other files."""
        raise NotImplementedError

    @transaction.atomic
    def keep(self, **files: File) -> Self:
        self.parcel = Parcel.pack(**files)
        self.save()
        return self

    def file(self, part: str, name: str) -> Source:
        """Raises `Parcel.DoesNotExist` if it has been dropped meanwhile."""
        pieces = Piece.objects.filter(parcel=self.parcel_id or 0, part=part).order_by("pk")
        if not (data := b"".join(pieces.values_list("data", flat=True))) or self.parcel is None:
            raise Parcel.DoesNotExist
        self.loaded_sources[part] = Source(name, data, self.parcel.encoding)
        return self.loaded_sources[part]

    @cached_property
    def loaded_sources(self) -> dict[str, Source]:
        """The files that `file` has returned, by part."""
        return {}

    def set_encoding(self, encoding: str) -> Self:
        Parcel.objects.filter(pk=self.parcel_id or 0).update(encoding=encoding)
        return self

    def drop_files(self) -> None:
        Parcel.objects.filter(pk=self.parcel_id or 0).delete()


class AnswersUpload(PendingUpload):
    """A table of answers that becomes an assessment. A kind adds what scores them."""

    answers_name = models.CharField(max_length=255)
    # Set on confirming.
    assessment = models.OneToOneField(Assessment, models.CASCADE, null=True, related_name="+")
    # How many attempts are stored, so that a job that is run again goes on from there.
    stored = models.PositiveIntegerField(default=0)
    # Set on confirming: the tutor's answers to `LearnerResolver.questions`.
    learner_choices = models.JSONField(default=dict)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.answers_name

    @property
    def answers(self) -> Source:
        return self.file("answers", self.answers_name)

    def new_assessment(self) -> Assessment:
        """Unsaved, and named after the file."""
        return Assessment(course=self.course, title=PurePath(self.answers_name).stem.replace("_", " ").capitalize())
