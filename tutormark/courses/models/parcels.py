from django.conf import settings
from django.core.files import File
from django.db import models

from tutormark.files.sizes import is_small
from tutormark.jobs.models import Job

PIECE = 2**20


class Parcel(models.Model):
    """The bytes of an upload's files. They are kept in pieces, so that the web process never holds a whole one."""

    # In the memory that reading it takes. Only a worker reads a large one.
    is_large = models.BooleanField()
    # The tutor's choice for files that are not Unicode. Empty means detected.
    encoding = models.CharField(max_length=20, blank=True, default="")

    def __str__(self) -> str:
        return f"Parcel {self.pk}"

    @classmethod
    def pack(cls, **files: File) -> "Parcel":
        parcel = cls.objects.create(is_large=not all(map(is_small, files.values())))
        for part, file in files.items():
            for data in file.chunks(PIECE):
                parcel.pieces.create(part=part, data=data)
        return parcel


class Piece(models.Model):
    parcel = models.ForeignKey(Parcel, models.CASCADE, related_name="pieces")
    # Which of the upload's files it is from, such as "rubric".
    part = models.CharField(max_length=20)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.part} ({self.pk})"


class Preview(models.Model):
    """What a worker is asked to do with a large parcel, and then its reply, until that has been shown."""

    parcel = models.OneToOneField(Parcel, models.CASCADE, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # The preview's form as a query string, if it has been sent.
    choices = models.TextField(null=True)  # noqa: DJ001 (a form with no fields is sent empty)
    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    html = models.TextField(blank=True)
    # Why the files are of no use.
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Preview of {self.parcel}"
