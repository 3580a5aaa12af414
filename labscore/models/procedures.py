from functools import cached_property
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labscore.engine import definition, procedure
from tutormark.courses.models import AppendOnly, Course, Membership, Question

KIND = "lab"


class ProcedureQuerySet(models.QuerySet):
    def exclude_superseded(self) -> Self:
        return self.filter(superseded_by=None)


class Procedure(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="procedures")
    # In the JSON form that `engine.definition` reads. Once sessions rest on it, only its wording can change.
    definition = models.JSONField()
    is_open_for_practice = models.BooleanField(default=False)
    # Set on the copy that keeps the old definition, with its practice sessions, when a procedure's rules are edited.
    superseded_by = models.ForeignKey("self", models.CASCADE, null=True, related_name="earlier_versions")
    # True once a tutor has chosen to keep the marks that earlier rules for moves gave.
    is_rescoring_declined = models.BooleanField(default=False)

    objects = ProcedureQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.definition["title"]

    def get_absolute_url(self) -> str:
        return reverse("procedure", args=[self.pk])

    @cached_property
    def parsed(self) -> procedure.Procedure:
        return definition.parse(self.definition)


class LabQuestion(models.Model):
    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="lab")
    procedure = models.ForeignKey(Procedure, models.RESTRICT, related_name="questions")
    # Without it, the procedure's own allowance holds.
    minutes = models.PositiveSmallIntegerField(null=True, blank=True)
    is_literal = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.question.assessment}, {str(self.question).lower()}"


class ExtraTime(AppendOnly):
    """A learner's request, or a tutor's answer. The latest answer holds throughout the course."""

    class Grant(models.TextChoices):
        NONE = "0", gettext_lazy("No extra time")
        QUARTER = "25", gettext_lazy("25% more time")
        HALF = "50", gettext_lazy("50% more time")
        DOUBLE = "100", gettext_lazy("Twice the time")
        UNTIMED = "untimed", gettext_lazy("No time limit")

    learner = models.ForeignKey(Membership, models.CASCADE, related_name="extra_times")
    # Empty in a request. No reason is asked for or stored.
    grant = models.CharField(max_length=10, choices=Grant, blank=True)

    def __str__(self) -> str:
        return self.get_grant_display() or _("Asked for extra time")
