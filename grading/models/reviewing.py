from django.conf import settings
from django.db import models
from django.utils import timezone

from grading.models.rubrics import Concept
from tutormark.courses.models import Question, Response


class Place(models.Model):
    """What orders an open answer in its question's queue. It is worked out again as tutors decide, and is no record."""

    # `doubt` is one of these, plus the percentage chance that some suggested concept is wrong.
    SURE, BLIND, UNSURE, CHECK = 0, 150, 200, 400

    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="queue_place")
    # The answer's own, here so that one index gives the order.
    question = models.ForeignKey(Question, models.CASCADE, related_name="+", db_index=False)
    doubt = models.PositiveSmallIntegerField()
    is_contradicted = models.BooleanField(default=False)
    # Percentages, if the suggestions were confirmed: the answer's and its attempt's. None in the blind audit.
    score = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    total = models.FloatField(null=True)
    ranked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["question", "-doubt", "response"])]

    def __str__(self) -> str:
        return f"Place of answer {self.pk}"

    @property
    def needs_check(self) -> bool:
        return self.doubt >= self.CHECK


class ErrorEstimate(models.Model):
    """The range of the number of a question's undecided suggestions that are wrong. A worker keeps it current."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="error_estimate")
    lower = models.PositiveIntegerField()
    upper = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.lower} to {self.upper} errors"


class BlindVerdict(models.Model):
    """A tutor's word on one concept, beside another's that was hidden from them. It changes no mark."""

    class Against(models.TextChoices):
        ENGINE = "engine"
        COLLEAGUE = "colleague"

    response = models.ForeignKey(Response, models.CASCADE, related_name="+", db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    against = models.CharField(max_length=10, choices=Against)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    present = models.BooleanField()
    hidden = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["response", "against", "concept"], name="one_blind_verdict_a_concept")
        ]

    def __str__(self) -> str:
        return f"Blind verdict {self.pk}"


class SavedComment(models.Model):
    """Words that the course's tutors can add to any answer's comment. Using them makes a copy."""

    MOST = 20

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="comments")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
