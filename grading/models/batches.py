from django.conf import settings
from django.db import models
from django.utils import timezone

from grading.engine import sampling
from grading.models.rubrics import Concept
from tutormark.courses.models import Assessment, Response


class SureBatch(models.Model):
    """Sure suggestions that stand or fall together, by a tutor's check of a sample of them."""

    class State(models.TextChoices):
        DRAWN = "drawn"
        CONFIRMED = "confirmed"
        STOPPED = "stopped"
        UNDONE = "undone"

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="sure_batches")
    state = models.CharField(max_length=10, choices=State, default=State.DRAWN)
    # Who drew the sample and when, until it is checked. Then who checked it.
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    size = models.PositiveIntegerField()
    sample_size = models.PositiveIntegerField()
    # The suggestions of the sample that any tutor corrected, and those outside it that were then confirmed.
    errors = models.PositiveIntegerField(default=0)
    confirmed = models.PositiveIntegerField(default=0)
    # Set when a confirmed batch is undone or stopped: who did that, when, and how many answers it reopened.
    revoked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    revoked_at = models.DateTimeField(null=True)
    reopened_count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assessment"], condition=models.Q(state="drawn"), name="one_sample_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    @property
    def slips_allowed(self) -> int:
        return sampling.slips_allowed(self.size, self.sample_size)

    @property
    def most_errors_left(self) -> int:
        return min(self.confirmed, sampling.most_errors_left(self.size, self.sample_size, self.errors))


class SureItem(models.Model):
    """One concept in one answer, as it was suggested when its batch was drawn."""

    batch = models.ForeignKey(SureBatch, models.CASCADE, related_name="items")
    response = models.ForeignKey(Response, models.CASCADE, related_name="+")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    present = models.BooleanField()
    is_sampled = models.BooleanField()
    # A tutor corrected it on the sample's page, whether or not that became the answer's verdict.
    is_corrected = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Item {self.pk}"
