from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labscore.models.procedures import LabQuestion, Procedure
from tutormark.courses.models import AppendOnly, Attempt, Membership


class Session(models.Model):
    """One run through a procedure."""

    MOST_EVENTS = 1000

    class Source(models.TextChoices):
        BENCH = "bench", gettext_lazy("Bench")
        OBSERVED = "observed", gettext_lazy("Watched")
        API = "api", gettext_lazy("Simulator")
        XAPI = "xapi", "xAPI"
        TABLE = "table", gettext_lazy("Table")

    class Mode(models.TextChoices):
        INSTRUCTION = "instruction", gettext_lazy("Instruction")
        EVALUATION = "evaluation", gettext_lazy("Evaluation")
        EXPERIMENTATION = "experimentation", gettext_lazy("Experimentation")

    class RulesVersion(models.IntegerChoices):
        V1 = 1
        V2 = 2

    CURRENT_RULES = RulesVersion.V2

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="sessions")
    # The rules by which its moves are replayed. The default is for rows and course files of 0.1.0, which have none.
    rules_version = models.PositiveSmallIntegerField(choices=RulesVersion, default=RulesVersion.V1)
    source = models.CharField(max_length=10, choices=Source)
    mode = models.CharField(max_length=20, choices=Mode, default=Mode.EVALUATION)
    learner = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="lab_sessions")
    # The id that its table, simulator or xAPI registration gave it.
    code = models.CharField(max_length=200, blank=True)
    # Both are set where it answers a question.
    question = models.ForeignKey(LabQuestion, models.SET_NULL, null=True, related_name="sessions")
    attempt = models.ForeignKey(Attempt, models.SET_NULL, null=True, related_name="lab_sessions")
    # True if `attempt` was created for this session, and not started by the learner.
    has_created_attempt = models.BooleanField(default=False)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    # Each step's value once it is finished: a copy of what its events come to, and all that a table gives.
    values = models.JSONField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["procedure", "mode", "finished_at"]),
            models.Index(fields=["procedure", "rules_version"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["procedure", "source", "code"], condition=~models.Q(code=""), name="one_session_a_code"
            ),
            models.UniqueConstraint(fields=["attempt", "question"], name="one_session_an_answer"),
        ]

    def __str__(self) -> str:
        return _("Session %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("lab-session", args=[self.pk])

    @property
    def has_own_clock(self) -> bool:
        """Its events say when they happened, and may arrive in any order."""
        return self.source in (self.Source.API, self.Source.XAPI)


class Event(AppendOnly):
    session = models.ForeignKey(Session, models.CASCADE, related_name="events")
    # Chosen by the sender, so that sending it again changes nothing.
    key = models.CharField(max_length=100)
    happened_at = models.DateTimeField()
    act = models.CharField(max_length=10)
    subject = models.CharField(max_length=60)
    value = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "key"], name="one_event_a_key")]

    def __str__(self) -> str:
        return f"{self.subject}: {self.value}"


class Statement(AppendOnly):
    """What is kept of an xAPI statement, to know it when it comes again. Its event has its id as key."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="statements")
    key = models.CharField(max_length=36)
    digest = models.CharField(max_length=64)
    voids = models.CharField(max_length=36, blank=True)

    class Meta:
        indexes = [models.Index(fields=["procedure", "voids"])]
        constraints = [models.UniqueConstraint(fields=["procedure", "key"], name="one_statement_an_id")]

    def __str__(self) -> str:
        return self.key
