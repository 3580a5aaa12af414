from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.utils.translation import gettext as _

from tutormark.courses.models.assessments import Assessment, Question


@dataclass(frozen=True)
class PaperItem:
    """One question as a learner was given it."""

    number: int
    text: str
    # Dropped after the attempt began. It keeps its number, so that the other questions keep theirs.
    is_dropped: bool = False
    # From `Kind.get_paper_content`. None if the kind has none, or the attempt is from before papers were stored.
    content: Any = None

    def __str__(self) -> str:
        return _("Question %(number)s") % {"number": self.number}


class Paper(models.Model):
    """An immutable snapshot of an assessment's wording and order. Attempts that were given the same one share a row."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="papers")
    instructions = models.TextField(blank=True)
    # Question id -> the fields of a `PaperItem`. It can name a question that was deleted before anyone answered it.
    questions = models.JSONField()
    # Question id -> explanation, and -> the version of `Kind.get_feedback_content`. Only a release's paper has these.
    explanations = models.JSONField(default=dict)
    feedback_versions = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Paper {self.pk}"

    @cached_property
    def items(self) -> dict[int, PaperItem]:
        """The items by question id, in the order of their numbers."""
        items = ((int(question_id), PaperItem(**fields)) for question_id, fields in self.questions.items())
        return dict(sorted(items, key=lambda pair: pair[1].number))

    def get_item(self, question: Question) -> PaperItem:
        """Return the item for `question`, or its current wording if it was answered without being on this paper."""
        return self.items.get(question.pk) or PaperItem(question.number, question.text)

    def get_explanation(self, question_id: int) -> str:
        return self.explanations.get(str(question_id), "")

    def has_same_content(self, other: "Paper | None") -> bool:
        fields = ["items", "explanations", "feedback_versions"]
        return other is not None and all(getattr(self, name) == getattr(other, name) for name in fields)
