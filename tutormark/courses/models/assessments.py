from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from tutormark.courses.models.courses import Area, Course
from tutormark.courses.models.history import AppendOnly


class Assessment(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="assessments")
    title = models.CharField(max_length=200)
    instructions = models.TextField(max_length=5000, blank=True)
    pass_mark = models.DecimalField(
        max_digits=5, decimal_places=2, default=Decimal(60), validators=[MinValueValidator(0), MaxValueValidator(100)]
    )
    attempts_allowed = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    shows_missed = models.BooleanField(default=False)
    # An attempt that needs no tutor is released as it is submitted.
    is_self_assessed = models.BooleanField(default=False)
    # The machine's feedback comes at once and counts for nothing: it is never released, and no tutor has work to do.
    # Fixed once anyone has started, so an attempt stays what its learner was told it was.
    is_practice = models.BooleanField(default=False)
    allows_regrades = models.BooleanField(default=True)
    is_open = models.BooleanField(default=False)
    # The percentage of open answers that a tutor first marks with no suggestion.
    audit_share = models.PositiveSmallIntegerField(default=5, validators=[MaxValueValidator(100)])

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assessment", args=[self.pk])

    @property
    def counted_questions(self) -> models.QuerySet["Question"]:
        return self.questions.filter(is_dropped=False)


class Question(models.Model):
    """The part that all kinds share. Each kind keeps the rest in its own tables."""

    LONGEST = 10_000

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="questions")
    kind = models.CharField(max_length=20)
    # From 1, without gaps.
    number = models.PositiveIntegerField()
    # The id that it had in an uploaded file.
    code = models.CharField(max_length=200, blank=True)
    text = models.TextField(max_length=LONGEST)
    # Shown with a result, once the learner may see the key.
    explanation = models.TextField(max_length=LONGEST, blank=True, default="")
    # To as many places as Moodle keeps, so that an imported third of a mark stays one.
    marks = models.DecimalField(
        max_digits=11, decimal_places=7, default=Decimal(1), validators=[MinValueValidator(Decimal("0.01"))]
    )
    # It keeps its answers, but is no longer asked and counts in no result.
    is_dropped = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return _("Question %(number)s") % {"number": self.number}


class Relevance(models.Model):
    """How much a question says about an area. There is no row for a relevance of 0."""

    LEVELS = [_("0: not at all"), _("1: a little"), _("2: partly"), _("3: largely"), _("4: entirely")]

    question = models.ForeignKey(Question, models.CASCADE, related_name="relevances")
    area = models.ForeignKey(Area, models.CASCADE, related_name="relevances")
    level = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["area_id"]
        constraints = [
            models.UniqueConstraint(fields=["question", "area"], name="one_relevance_an_area"),
            models.CheckConstraint(condition=models.Q(level__range=(1, 4)), name="relevance_from_1_to_4"),
        ]

    def __str__(self) -> str:
        return f"{self.area} ({self.level})"


class Change(AppendOnly):
    """One edit to an assessment or to one of its questions, described in the site's default language."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="changes")
    subject = models.CharField(max_length=200)
    before = models.TextField()
    after = models.TextField()
    # Language code -> [subject, before, after], for the other languages.
    translations = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.subject

    @property
    def translated(self) -> list[str]:
        """The subject, and the texts before and after, in the active language."""
        return self.translations.get(get_language(), [self.subject, self.before, self.after])
