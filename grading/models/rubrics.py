from collections.abc import Container
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from django.db import models

from grading.engine.scoring import earned, get_min_concept_count
from tutormark.courses.models import AppendOnly, Question
from tutormark.courses.totals import ratio


class Concept(models.Model):
    """Its meaning never changes, so what is known of it stays true.

    New words make a new concept, unless a tutor says that they mean the same. Earlier criteria keep the old ones.
    """

    LONGEST = 5000

    question = models.ForeignKey(Question, models.CASCADE, related_name="concepts")
    # The id that it had in an uploaded rubric.
    code = models.CharField(max_length=200, blank=True)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Rubric(AppendOnly):
    """One version of how an open question is marked. The highest is in force."""

    MOST_CONCEPTS = 50

    question = models.ForeignKey(Question, models.CASCADE, related_name="rubrics")
    version = models.PositiveIntegerField()
    # The engine reads the question too, so rewording it makes a version.
    question_text = models.TextField()
    model_answer = models.TextField(blank=True)
    full_marks = models.DecimalField(max_digits=15, decimal_places=6)
    # The `scoring.Rule` that a tutor chose. Empty where only `full_marks` was given, as in a file.
    rule = models.CharField(max_length=10, blank=True, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "version"], name="one_rubric_a_version")]

    def __str__(self) -> str:
        return f"Rubric version {self.version}"

    @cached_property
    def weights(self) -> dict[int, Decimal]:
        """By the concept's id, in order."""
        return {criterion.concept_id: criterion.weight for criterion in self.criteria.all()}

    @property
    def min_concept_count(self) -> int:
        return get_min_concept_count(self.rule)

    def earned(self, present: Container[int]) -> Decimal:
        """By the concepts with these ids, out of `full_marks`."""
        weights = (weight for concept, weight in self.weights.items() if concept in present)
        return earned(weights, self.full_marks, self.min_concept_count)

    def score(self, present: Container[int]) -> Fraction:
        """From 0 to 1, unrounded."""
        return ratio(self.earned(present), self.full_marks)


class Criterion(models.Model):
    """A concept's place and weight in one rubric."""

    HEAVIEST = 1_000_000
    # Each takes the engine as long as a concept does.
    MOST_WORDINGS = 5

    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="criteria")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    # From 1. It is the key that toggles the concept, and picks its colour.
    number = models.PositiveSmallIntegerField()
    weight = models.DecimalField(max_digits=15, decimal_places=6)
    # Further ways to say the concept, for the engine alone.
    other_wordings = models.JSONField(default=list)
    # A wrong idea to point out where it is found. It weighs 0, and is never listed as missed.
    is_misconception = models.BooleanField(default=False)
    # The concept's text in this version of the rubric, if a tutor has corrected it since. Otherwise empty.
    superseded_text = models.TextField(blank=True, default="")

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"{self.number}. {self.concept}"

    @property
    def text(self) -> str:
        """The concept's text as this version of the rubric had it."""
        return self.superseded_text or self.concept.text
