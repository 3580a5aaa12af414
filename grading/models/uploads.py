from django.db import models
from django.urls import reverse

from tutormark.courses.models import AnswersUpload
from tutormark.files.reading import Source


class Upload(AnswersUpload):
    """A rubric and a table of answers."""

    rubric_name = models.CharField(max_length=255)
    fills_gaps = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("upload-preview", args=[self.pk])

    @property
    def chooser_url(self) -> str:
        return reverse("upload", args=[self.course_id])

    @property
    def rubric(self) -> Source:
        return self.file("rubric", self.rubric_name)
