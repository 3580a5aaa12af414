from django.db import models

from grading.engine.types import Prediction
from grading.models.rubrics import Concept
from tutormark.courses.models import Question, Response


class Suggestion(models.Model):
    """What the engine found of one concept in one text. Identical answers share it, and it never holds a decision."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="suggestions")
    # `Response.digest`
    digest = models.CharField(max_length=32)
    # The version that found it. Empty once the question or its model answer is reworded, so that it is found again.
    engine = models.TextField()
    # The language model that has read it since, if any.
    second_reader = models.TextField(blank=True, default="", db_default="")
    probability = models.FloatField()
    sure = models.BooleanField()
    evidence = models.JSONField()
    contradictions = models.JSONField()
    signature = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["concept", "digest"], name="one_suggestion_a_text")]

    def __str__(self) -> str:
        return f"Suggestion {self.pk}"

    @property
    def provenance(self) -> str:
        return f"{self.engine}, second reader {self.second_reader}" if self.second_reader else self.engine

    @property
    def prediction(self) -> Prediction:
        evidence, contradictions = (tuple(map(tuple, spans)) for spans in (self.evidence, self.contradictions))
        return Prediction(self.probability, self.sure, evidence, contradictions, bytes(self.signature))


class Remembered(models.Model):
    """A tutor's own verdict that still stands, indexed for the engine to learn from. The record is the `Mark`."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="+")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="remembered")
    present = models.BooleanField()
    answer_key = models.CharField(max_length=64)
    # Where the tutor chose the evidence themselves, its spans.
    chosen = models.JSONField(null=True)
    # None where the tutor marked before the engine did.
    suggestion = models.ForeignKey(Suggestion, models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [
            models.Index(fields=["concept", "answer_key", "id"]),
            models.Index(fields=["concept", "id"]),
            models.Index(fields=["concept", "-id"], condition=models.Q(chosen__isnull=False), name="chosen_evidence"),
        ]

    def __str__(self) -> str:
        return f"Verdict {self.pk}"


class SuggestionRefresh(models.Model):
    """The progress of `suggesting/refresh.py` through one question."""

    class Stage(models.TextChoices):
        # First, so that a new suggestion is adjusted by the earlier decisions as soon as it is stored.
        EXAMPLES = "examples"
        RESPONSES = "responses"
        DONE = "done"

    question = models.OneToOneField(Question, models.CASCADE, related_name="suggestion_refresh")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.EXAMPLES)
    # The stage's cursor.
    last_response_id = models.PositiveBigIntegerField(default=0)
    # Set if the course's fine-tuned model failed to load, so that other courses' questions go first.
    is_deferred = models.BooleanField(default=False)
    # Of the standard predictor, and of the course's active one. Both are empty until the first batch.
    standard_version = models.TextField(blank=True, default="")
    model_version = models.TextField(blank=True, default="")

    def __str__(self) -> str:
        return f"Refresh of question {self.question_id}"
