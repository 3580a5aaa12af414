from django.db import models
from django.urls import reverse

from mcq.tables.exams import Exam, read_exam
from tutormark.courses.models import AnswersUpload


class Upload(AnswersUpload):
    """A key and a table of responses."""

    key_name = models.CharField(max_length=255)
    blank = models.CharField(max_length=20, blank=True)

    def get_absolute_url(self) -> str:
        return reverse("exam-preview", args=[self.pk])

    @property
    def chooser_url(self) -> str:
        return reverse("exam-upload", args=[self.course_id], query={"blank": self.blank} if self.blank else None)

    def read(self) -> Exam:
        return read_exam(self.file("key", self.key_name), self.answers, self.blank, allows_namesakes=True)
