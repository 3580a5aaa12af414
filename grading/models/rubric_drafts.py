from django.conf import settings
from django.db import models

from tutormark.courses.models import Assessment
from tutormark.jobs.models import Job


class RubricDraft(models.Model):
    """A tutor's request for the language model to draft concepts. Their next one in the assessment replaces it."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="+")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # `Endpoint.fingerprint`, of the endpoint that the editor showed.
    fingerprint = models.CharField(max_length=64)
    question_text = models.TextField(blank=True)
    model_answer = models.TextField()
    # The texts in the form when the draft was requested. They are not sent, and not drafted again.
    existing_concepts = models.JSONField(default=list)
    # None until the job is done.
    concepts = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Rubric draft {self.pk}"
