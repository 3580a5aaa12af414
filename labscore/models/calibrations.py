from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from labscore.engine.calibration.labels import LEVELS
from labscore.engine.calibration.methods import METHODS
from labscore.models.procedures import Procedure
from labscore.models.sessions import Session
from labscore.wording import worded
from tutormark.courses.models import AppendOnly, Membership
from tutormark.jobs.models import Job


class ExpertScore(AppendOnly):
    """An expert's view of how complete a session was. Their latest one for a session stands."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="expert_scores")
    # None for an expert who is only named in a table.
    member = models.ForeignKey(Membership, models.PROTECT, null=True, related_name="+")
    # Tells the experts apart, and stays as it was when they first scored.
    expert = models.CharField(max_length=300)
    score = models.FloatField()
    level = models.CharField(max_length=10, choices=[(level, level) for level in LEVELS])
    # The step values that the expert saw, if a rescoring has since changed the session's.
    seen_values = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"{self.score:g} ({worded(self.level)})"


class Calibration(models.Model):
    """One comparison of all the methods. Each method's scorer in it is a version that a tutor can activate."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="calibrations")
    number = models.PositiveIntegerField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    fitness = models.CharField(max_length=20)
    mutation = models.CharField(max_length=20)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # Written once, by the job.
    report = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["procedure", "number"], name="one_calibration_a_number")]

    def __str__(self) -> str:
        return _("Calibration %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("calibration", args=[self.pk])


class Activation(AppendOnly):
    """The latest says how a procedure is scored. With no calibration, that is by its first guess."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="activations")
    replaces = models.OneToOneField("self", models.CASCADE, null=True, related_name="+")
    calibration = models.ForeignKey(Calibration, models.CASCADE, null=True, related_name="+")
    method = models.CharField(max_length=20, choices=METHODS)
    name = models.CharField(max_length=100)
    # A copy, so that scoring a move doesn't load a whole report.
    scorer = models.JSONField()

    def __str__(self) -> str:
        return self.name
