"""The tutor's choices on a table's preview."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db import models
from django.utils.translation import gettext_lazy

from tutormark.courses.models import Assessment, Question
from tutormark.exchange.responses import earlier_attempts, learners
from tutormark.exchange.responses.columns import Column


class Taking(models.TextChoices):
    NONE = "none", gettext_lazy("Leave them out, and pre-mark every answer")
    ABOVE_ZERO = "above-zero", gettext_lazy("Keep them as my decisions, except each 0, which may mean not marked yet")
    ALL = "all", gettext_lazy("Keep them all as my decisions")


class MissingAnswers(models.TextChoices):
    EMPTY = "empty", gettext_lazy("They were left empty: count them in the total")
    UNASKED = "unasked", gettext_lazy("They weren't asked, or I will import them later: leave them out of the total")


class NamelessRepeats(models.TextChoices):
    NEW = "new", gettext_lazy("Other people's attempts: add them")
    KNOWN = "known", gettext_lazy("The same attempts again: don't add them twice")


class Dashes(models.TextChoices):
    EMPTY = "empty", gettext_lazy("No answer")
    LITERAL = "literal", gettext_lazy("The answer “-”")


@dataclass(frozen=True)
class Mapped:
    """The tutor's choices. The assessment and the questions are unsaved where they are new."""

    assessment: Assessment
    about: learners.About
    questions: Mapping[Column, Question]
    marks: Mapping[Column, Mapping[int, str]]
    taking: Taking
    # The preview's form data, which answers the questions that the plan raises.
    choices: Mapping[str, str] = field(default_factory=dict)
    horizon: earlier_attempts.Horizon | None = None
