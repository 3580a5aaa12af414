"""What the rubric editor asks of the marking worker. Neither is a record: the next one replaces it."""

from django.conf import settings
from django.db import models

from grading.models.rubrics import Rubric
from tutormark.courses.models import Assessment, Question
from tutormark.jobs.models import Job


class Trial(models.Model):
    """An answer that a tutor typed, to try a rubric that may not be saved yet."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    question_text = models.TextField()
    model_answer = models.TextField(blank=True)
    # Each concept's text, weight, other_wordings and is_misconception.
    concepts = models.JSONField()
    full_marks = models.DecimalField(max_digits=15, decimal_places=6)
    rule = models.CharField(max_length=10, blank=True, default="")
    answer = models.TextField()
    # Each concept's probability, sure, evidence and contradictions.
    findings = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Trial {self.pk}"


class Survey(models.Model):
    """What a question's answers often say that no concept covers."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # What it was held against. None until it is done.
    rubric = models.ForeignKey(Rubric, models.CASCADE, null=True, related_name="+")
    answers = models.PositiveIntegerField(default=0)
    answers_read = models.PositiveIntegerField(default=0)
    # A statement's examples are places in answers, [id, start, end], so that erasing an answer erases its words.
    statements = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Survey {self.pk}"
