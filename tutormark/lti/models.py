from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutormark.courses.models import Assessment, Course, Membership
from tutormark.lti.addresses import LONGEST, validate_secure

# LTI's limit on every id.
LONGEST_ID = 255


class Platform(models.Model):
    """An LMS that an administrator has registered."""

    name = models.CharField(max_length=100)
    # Where people open it, one a line. Only these may show this site in a frame.
    origins = models.TextField(max_length=LONGEST)
    issuer = models.CharField(max_length=LONGEST_ID)
    client_id = models.CharField(max_length=LONGEST_ID)
    # One a line.
    deployments = models.TextField(max_length=10_000)
    keys_url = models.CharField(max_length=LONGEST, validators=[validate_secure])
    token_url = models.CharField(max_length=LONGEST, validators=[validate_secure])
    login_url = models.CharField(max_length=LONGEST, validators=[validate_secure])
    is_active = models.BooleanField(default=True)
    # What this site signs with, for this platform alone.
    private_key = models.TextField(editable=False)
    public_key = models.TextField(editable=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["issuer", "client_id"],
                name="one_platform_a_client",
                violation_error_message=_("A platform with this issuer and client ID is already registered."),
            )
        ]

    def __str__(self) -> str:
        return self.name


class UsedNonce(models.Model):
    """Keeps a launch from working twice."""

    value = models.CharField(max_length=LONGEST_ID, primary_key=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.value


class Identity(models.Model):
    """The account that a person of the platform is signed in to."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="identities")
    subject = models.CharField(max_length=LONGEST_ID)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "subject"], name="one_account_a_subject"),
            # Or one learner's answers could earn a friend's grade too.
            models.UniqueConstraint(fields=["platform", "user"], name="one_subject_an_account"),
        ]

    def __str__(self) -> str:
        return self.subject


class Context(models.Model):
    """A course of the platform, and the course here that a tutor connected it to."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="contexts")
    deployment = models.CharField(max_length=LONGEST_ID)
    code = models.CharField(max_length=LONGEST_ID)
    title = models.CharField(max_length=200)
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "deployment", "code"], name="one_course_a_context")]

    def __str__(self) -> str:
        return self.title


class Seat(models.Model):
    """Someone who has come from this context, and so has a row in its gradebook."""

    context = models.ForeignKey(Context, models.CASCADE, related_name="seats")
    member = models.ForeignKey(Membership, models.CASCADE, related_name="lms_seats")
    identity = models.ForeignKey(Identity, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["context", "member"], name="one_seat_a_member")]

    def __str__(self) -> str:
        return str(self.member)


class Link(models.Model):
    """An activity in the platform's course, and the assessment that it opens."""

    context = models.ForeignKey(Context, models.CASCADE, related_name="links")
    code = models.CharField(max_length=LONGEST_ID)
    title = models.CharField(max_length=200)
    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="lms_links")
    # Its column in the platform's gradebook. Empty where it takes no grades.
    line_item = models.CharField(max_length=LONGEST, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["context", "code"], name="one_link_a_code")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("lti-link", args=[self.pk])


class Grade(models.Model):
    """One learner's released mark on its way to one column. Until a mark is released there is no row."""

    class State(models.TextChoices):
        PENDING = "pending", _("Pending")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Failed")

    link = models.ForeignKey(Link, models.CASCADE, related_name="grades")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="grades")
    # A percentage: the one that the gradebook here shows. Null once a split has left no result: that clears the grade.
    score = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    # What the platform is known to hold. A try that fails may still have arrived, so it leaves this empty.
    accepted = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    problem = models.TextField(blank=True)
    failures = models.PositiveSmallIntegerField(default=0)
    # The timestamp that the latest try carried.
    tried_at = models.DateTimeField(null=True)
    # Empty once it is sent, or given up.
    due_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["link", "due_at"])]
        constraints = [models.UniqueConstraint(fields=["link", "seat"], name="one_grade_a_seat")]

    def __str__(self) -> str:
        return f"Grade {self.pk}"
