import base64
import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.courses.models import Course, Membership, Role


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def new_message_id() -> str:
    return "msg_" + secrets.token_hex(16)


class WebhookQuerySet(models.QuerySet["Webhook"]):
    def live(self) -> "WebhookQuerySet":
        return self.filter(is_gone=False, owner__is_removed=False, owner__role=Role.TUTOR)


class Webhook(models.Model):
    """An address that is told what happens in a course."""

    MOST_IN_A_COURSE = 10

    course = models.ForeignKey(Course, models.CASCADE, related_name="webhooks")
    # A tutor who leaves the course must not go on getting its answers and marks.
    owner = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    url = models.CharField(max_length=2000)
    # Only `owner` sees it, once, so no other tutor takes it along when they leave.
    secret = models.CharField(max_length=100, default=new_secret)
    # It answered 410.
    is_gone = models.BooleanField(default=False)
    # From the receiver's Retry-After header. No message is posted before this time.
    paused_until = models.DateTimeField(null=True)

    objects = WebhookQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.url

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.pk])

    @property
    def has_lost_its_owner(self) -> bool:
        """An LMS can also take a tutor's role away."""
        return self.owner.is_removed or not self.owner.is_tutor

    @property
    def why_stopped(self) -> str:
        if self.has_lost_its_owner:
            return _("%(owner)s, who added it, has left the course.") % {"owner": self.owner}
        return _("The receiver answered 410 Gone.") if self.is_gone else ""


class Delivery(models.Model):
    """One message to one webhook. It is committed with the change that it announces."""

    class State(models.TextChoices):
        PENDING = "pending", gettext_lazy("Pending")
        SENT = "sent", gettext_lazy("Sent")
        FAILED = "failed", gettext_lazy("Failed")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    # The same on every try, so that the receiver can tell a repeat.
    message_id = models.CharField(max_length=40, default=new_message_id)
    type = models.CharField(max_length=40)
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    tries = models.PositiveSmallIntegerField(default=0)
    # None unless it is pending.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    # What came of the latest try.
    outcome = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["webhook", "due_at"])]

    def __str__(self) -> str:
        return self.message_id
