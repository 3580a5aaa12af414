import hashlib
from decimal import Decimal
from fractions import Fraction

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from tutormark.courses.models.assessments import Assessment, Question
from tutormark.courses.models.courses import Membership
from tutormark.courses.models.history import AppendOnly
from tutormark.courses.models.papers import Paper, PaperItem
from tutormark.courses.totals import ratio


class Attempt(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Not submitted")
        MARKING = "marking", _("Unmarked")
        # Every answer is decided, and the learner hasn't been given this result.
        READY = "ready", _("Not released")
        RELEASED = "released", _("Released")
        # Submitted for the machine's feedback alone. Its answers stay drafts, so no tutor's work ever includes them.
        PRACTICE = "practice", _("Practice")

    # In these states it is the learner's own: no page, export or endpoint gives it to a tutor.
    PRIVATE = (State.DRAFT, State.PRACTICE)

    class News(models.TextChoices):
        RESULT = "result"
        REPLY = "reply"

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="attempts")
    learner = models.ForeignKey(Membership, models.RESTRICT, related_name="attempts")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # Null if it was made elsewhere, or before starts were recorded.
    started_at = models.DateTimeField(null=True)
    submitted_at = models.DateTimeField(null=True)
    # The tutor who submitted it for the learner, on closing the assessment.
    collected_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    is_uploaded = models.BooleanField(default=False)
    # The last paper that the learner is known to have seen. Null if the attempt was made elsewhere.
    paper = models.ForeignKey(Paper, models.RESTRICT, null=True, related_name="+")
    # A draft's paper with a tutor's confirmed edits. It replaces `paper` once a page that shows it saves.
    pending_paper = models.ForeignKey(Paper, models.RESTRICT, null=True, related_name="+")
    # All that the learner sees. It stands, whatever happens to the marks, until the next release.
    release = models.OneToOneField("Release", models.SET_NULL, null=True, related_name="+")
    # What has come since the learner last opened the result.
    unread = models.CharField(max_length=10, choices=News, blank=True, default="")
    # Part of each signed result link. Incrementing it revokes the links that were issued before.
    link_version = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["assessment", "state"]),
            models.Index(fields=["learner", "assessment", "state"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["assessment", "learner"], condition=models.Q(state="draft"), name="one_draft_a_learner"
            )
        ]

    def __str__(self) -> str:
        return f"Attempt {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("attempt", args=[self.pk])

    @property
    def has_feedback(self) -> bool:
        return self.release_id is not None or self.state == self.State.PRACTICE


class Response(models.Model):
    """An answer to one question, kept exactly as it was submitted."""

    LONGEST = 20_000

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        WAITING = "waiting", _("Being pre-marked")
        REVIEW = "review", _("To review")
        DECIDED = "decided", _("Decided")

    # The unique constraint already indexes it, and a second index would slow a large import.
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="responses", db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="responses")
    text = models.TextField(blank=True)
    # The id that it had in an uploaded file.
    code = models.CharField(max_length=200, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # The latest entry of its history.
    mark = models.OneToOneField("Mark", models.SET_NULL, null=True, related_name="+")
    # The tutor who was last handed it, so that a colleague is handed another.
    held_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)
    # The `drafts.Writer` that last saved the draft.
    draft_writer = models.CharField(max_length=32, blank=True, default="")
    draft_sequence = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["question", "state", "id"])]
        constraints = [models.UniqueConstraint(fields=["attempt", "question"], name="one_response_a_question")]

    def __str__(self) -> str:
        return f"Answer {self.pk}"

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    @property
    def paper_item(self) -> PaperItem | None:
        """The question as its learner was given it. None if the attempt was made elsewhere."""
        return self.attempt.paper.items.get(self.question_id) if self.attempt.paper else None

    @property
    def digest(self) -> str:
        """Shared by identical answers."""
        return hashlib.blake2b(self.text.encode(), digest_size=16).hexdigest()


class ConflictingDraft(models.Model):
    """The text of a stale draft save. It is kept, and never marked, until the learner chooses between the versions."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="conflicting_drafts")
    # The fields of the `drafts.Writer` that sent it.
    writer = models.CharField(max_length=32, blank=True, default="")
    sequence = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Conflicting draft {self.pk}"


class Mark(AppendOnly):
    """One entry in an answer's history. Without a score, it leaves the answer unmarked, which is not zero."""

    class Act(models.TextChoices):
        DECIDED = "decided", _("Decided")
        UNDONE = "undone", _("Undone")
        RESCORED = "rescored", _("Changed the rubric")
        # On many answers at once. Each may decide only part of an answer, so what a person saw of the whole is for
        # the kind to say: see `grading.verdicts.Basis`.
        GROUPED = "grouped", _("Confirmed with a group of like answers")
        TICKED = "ticked", _("Decided one concept")
        SAMPLED = "sampled", _("Confirmed sure suggestions after checking a sample")
        REOPENED = "reopened", _("Sent back to review")

    response = models.ForeignKey(Response, models.CASCADE, related_name="marks")
    act = models.CharField(max_length=10, choices=Act)
    replaces = models.OneToOneField("self", models.CASCADE, null=True, related_name="+")
    # The score is their ratio, kept as two numbers so that a third stays a third.
    earned = models.DecimalField(max_digits=15, decimal_places=6, null=True)
    out_of = models.DecimalField(max_digits=15, decimal_places=6, null=True)
    # By an area's id, the share of 1 that it earns there, as a string. In any other area it earns its score.
    areas = models.JSONField(null=True)
    comment = models.TextField(blank=True)
    # Why a person set the score directly. Empty where they did not.
    override_reason = models.TextField(blank=True)
    # What the score rests on. Only the question's kind reads it.
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["by", "-id"])]

    def __str__(self) -> str:
        return f"Mark {self.pk}"

    @property
    def score(self) -> Fraction | None:
        """From 0 to 1, unrounded."""
        return None if self.earned is None or self.out_of is None else ratio(self.earned, self.out_of)


class Release(AppendOnly):
    """An attempt's result as the learner was given it."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="releases")
    replaces = models.OneToOneField("self", models.CASCADE, null=True, related_name="+")
    total = models.DecimalField(max_digits=5, decimal_places=2)
    pass_mark = models.DecimalField(max_digits=5, decimal_places=2)
    # [name, percentage as a string] for each area that the questions bear on.
    areas = models.JSONField()
    mark_ids = models.JSONField()
    # The wording and the explanations that its page shows.
    paper = models.ForeignKey(Paper, models.RESTRICT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Release {self.pk}"

    @property
    def passed(self) -> bool:
        return self.total >= self.pass_mark

    @property
    def is_self_assessed(self) -> bool:
        return self.by_id == self.attempt.learner.user_id

    @property
    def area_scores(self) -> dict[str, Decimal]:
        return {name: Decimal(score) for name, score in self.areas}
