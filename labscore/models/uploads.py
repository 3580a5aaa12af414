from django.db import models
from django.urls import reverse

from labscore.models.procedures import Procedure
from tutormark.courses.models import PendingUpload
from tutormark.files.reading import Source


class Upload(PendingUpload):
    """A table of sessions and experts' scores."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    # What the tutor is told, once it is stored.
    outcome = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lab-upload-preview", args=[self.pk])

    @property
    def chooser_url(self) -> str:
        return reverse("lab-sessions", args=[self.procedure_id])

    @property
    def source(self) -> Source:
        return self.file("file", self.name)
