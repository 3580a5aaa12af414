from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from grading.engine.training.recipe import Recipe
from tutormark.courses.models import AppendOnly, Course
from tutormark.jobs.models import Job


def version_name(number: int | None) -> str:
    return _("Version %(number)s") % {"number": number} if number else _("The standard engine")


class Method(models.TextChoices):
    # Continues the shipped adapters. It has no `base_model` and no `options`.
    ADAPTER = "adapter"
    # Trains `base_model` by the `Recipe` in `options`.
    PAPER = "paper"


class Training(models.Model):
    """A fine-tuning, which proposes a version once it has a report, or a comparison of several recipes.

    With an `endpoint_host` nothing is trained: it measures the language model `base_model` as a second reader.
    """

    course = models.ForeignKey(Course, models.CASCADE, related_name="trainings")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    # From 1 in each course.
    number = models.PositiveIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    method = models.CharField(max_length=10, choices=Method, default=Method.ADAPTER)
    base_model = models.CharField(max_length=500)
    endpoint_host = models.CharField(max_length=300, blank=True, default="")
    options = models.JSONField(default=dict)
    # The name of a ready-made comparison, or empty.
    comparison = models.CharField(max_length=100, blank=True)
    seeds = models.PositiveSmallIntegerField(default=1)
    report = models.JSONField(null=True)
    # When a fine-tuning read the course's decisions, and whether a learner among them may have been erased since.
    read_at = models.DateTimeField(null=True)
    saw_erased = models.BooleanField(default=False)
    is_deleted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "number"], name="one_training_a_number")]

    def __str__(self) -> str:
        return _("Comparison %(number)s") % {"number": self.number} if self.comparison else version_name(self.number)

    @property
    def is_language_model(self) -> bool:
        return bool(self.endpoint_host)

    @property
    def compared_with(self) -> str:
        """What was marking the course when this was trained."""
        return version_name((self.report or {}).get("current"))

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self.options)

    @property
    def folder(self) -> Path:
        return settings.MEDIA_ROOT / str(self.pk)

    @property
    def can_activate(self) -> bool:
        return self.report is not None and not self.comparison and not self.is_deleted and self.recipe.can_activate


class EndpointApproval(models.Model):
    """The endpoint to which a tutor let `training` send answers. Backups leave it out, so no other site inherits it."""

    training = models.OneToOneField(Training, models.CASCADE, related_name="+")
    # `Endpoint.fingerprint`
    fingerprint = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Endpoint approval {self.pk}"


class Activation(AppendOnly):
    """A person's choice of the version that marks a course. The latest holds, and none means the standard engine."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="activations")
    training = models.ForeignKey(Training, models.CASCADE, null=True, related_name="+")
    replaces = models.ForeignKey(Training, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return version_name(self.training.number if self.training else None)
