import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

INVITATION_LIFE = timedelta(days=14)


class Course(models.Model):
    title = models.CharField(max_length=200)
    # It is listed apart on the home page and has no open assessment. Its results stay readable.
    is_archived = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("course", args=[self.pk])

    @property
    def tutors(self) -> models.QuerySet["Membership"]:
        """Those who can sign in and act as one."""
        return self.members.filter(role=Role.TUTOR, is_removed=False, user__isnull=False).select_related("user")

    @property
    def graded_assessments(self) -> models.QuerySet:
        return self.assessments.filter(is_practice=False)


class Area(models.Model):
    """A learning area: one bar of the chart."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="areas")
    name = models.CharField(max_length=80)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    LEARNER = "learner", _("Learner")
    EXPERT = "expert", _("Expert")
    TUTOR = "tutor", _("Tutor")


class Membership(models.Model):
    """A person in a course. A learner whose answers were uploaded has no user."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    name = models.CharField(max_length=254)
    # Only an address that a tutor gave or the person confirmed, since uploaded results follow it.
    email = models.EmailField(blank=True)
    # From imported files. They find the learner in the next file, and in the gradebook of an LMS.
    student_id = models.CharField(max_length=100, blank=True)
    canvas_id = models.CharField(max_length=100, blank=True)
    # The `learner.id` of tests posted to the API.
    external_id = models.CharField(max_length=200, blank=True, default="")
    # Belongs to the course even with no account and no answers.
    is_on_roster = models.BooleanField(default=False)
    # Stands for one uploaded answer that named nobody.
    is_anonymous = models.BooleanField(default=False)
    is_removed = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_membership_a_course")]
        indexes = [
            models.Index("course", "role", Lower("name"), name="members_by_name"),
            models.Index("course", Lower("name"), name="gradebook_order"),
            models.Index(fields=["course", "email"]),
            models.Index(fields=["course", "student_id"]),
            models.Index(fields=["course", "canvas_id"]),
            models.Index(fields=["course", "external_id"]),
            models.Index(fields=["course", "is_anonymous", "name"]),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_tutor(self) -> bool:
        return self.role == Role.TUTOR

    @property
    def address(self) -> str:
        return self.email or (self.user.email if self.user else "")


def new_token() -> str:
    return secrets.token_urlsafe(24)


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFE


class Invitation(models.Model):
    """For one address, or for whoever has the link. It is deleted when it is used up or withdrawn."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    token = models.CharField(max_length=40, unique=True, default=new_token)
    expires_at = models.DateTimeField(default=invitation_expiry)

    def __str__(self) -> str:
        return self.email or _("%(role)s link") % {"role": self.get_role_display()}

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @property
    def is_class_link(self) -> bool:
        """The only invitation that works more than once."""
        return not self.email and self.role == Role.LEARNER
