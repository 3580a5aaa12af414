from django.conf import settings
from django.db import models
from django.urls import reverse

from tutormark.courses.models import PendingUpload
from tutormark.files.reading import Source


class Import(PendingUpload):
    """A file from the import page, in any format."""

    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    # Set on confirming: the preview's form, as a query string.
    choices = models.TextField(blank=True)
    # Set in the transaction that stores it.
    outcome = models.TextField(blank=True)
    address = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import-preview", args=[self.pk])

    @property
    def chooser_url(self) -> str:
        return reverse("import", args=[self.course_id])

    @property
    def source(self) -> Source:
        return self.file("file", self.name)

    @property
    def is_partly_stored(self) -> bool:
        return self.job is not None and self.job.notes.get("rows_stored", 0) > 0

    @property
    def is_under_way(self) -> bool:
        return self.job is not None and not self.job.is_over
