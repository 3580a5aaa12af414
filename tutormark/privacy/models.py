from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutormark.courses.models import Course, Membership


class Retention(models.Model):
    """How long a course keeps a learner after their last work. With no row, it keeps them until they are erased."""

    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="+")
    months = models.PositiveSmallIntegerField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.months} months"


class Notice(models.Model):
    """A warning that has been given. The retention period erases nobody without one."""

    learner = models.OneToOneField(Membership, models.CASCADE, primary_key=True, related_name="erasure_notice")
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    erase_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Notice {self.pk}"


class Erasure(models.Model):
    """That learners were erased, and nothing of who they were."""

    class Cause(models.TextChoices):
        TUTOR = "tutor", _("A tutor")
        OPERATOR = "operator", _("The site's operator")
        RETENTION = "retention", _("The retention period")

    course = models.ForeignKey(Course, models.CASCADE, related_name="erasures")
    cause = models.CharField(max_length=10, choices=Cause)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    learners = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Erasure {self.pk}"


class JournalEntry(models.Model):
    """One erased membership, by which a restore recognizes it in an earlier backup. It holds no name or address."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    # Not foreign keys: an entry outlives both rows, and moves between databases.
    course_id = models.BigIntegerField()
    member_id = models.BigIntegerField()
    # Distinguishes memberships with one id, which a restored site gives out again.
    joined_at = models.DateTimeField()
    # Finds the same person under another membership, as before they had an account. See `journal.hash_email`.
    email_digest = models.CharField(max_length=64, blank=True)
    cause = models.CharField(max_length=10, choices=Erasure.Cause)
    erased_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Journal entry {self.pk}"
