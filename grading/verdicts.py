"""What a mark on an open answer rests on, as it is kept in `Mark.details`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from django.utils import timezone

from grading import rubrics
from grading.engine.types import Span
from grading.models import Rubric, Suggestion
from tutormark.accounts.models import User
from tutormark.courses.models import Mark, Response

# A key of `Mark.details`, set on an undo whose verdicts are those that stood before the undone decision.
RESTORES_VERDICTS = "restores_verdicts"


class Basis(StrEnum):
    """What the tutor looked at to reach a verdict."""

    ANSWER = "answer"
    # A near copy of the answer, and the words in which the two differ.
    GROUP = "group"
    EVIDENCE = "evidence"
    # Only a random sample of the sure suggestions, which did not include this one.
    SAMPLE = "sample"


@dataclass(frozen=True)
class Verdict:
    """A tutor's word on one concept, beside what they were shown. With no suggestion, the rest is empty."""

    present: bool
    suggested: bool | None = None
    engine: str = ""
    evidence: tuple[Span, ...] = ()
    basis: str = Basis.ANSWER
    # The tutor chose the evidence themselves.
    is_chosen: bool = False

    def citing(self, stored: Suggestion | None, shown: tuple[Span, ...] | None) -> "Verdict":
        """`shown` is the evidence that was on screen, where that may not be the stored one."""
        return replace(self, engine=stored.provenance, evidence=shown or stored.prediction.evidence) if stored else self


@dataclass(frozen=True)
class Verdicts:
    by_concept: dict[int, Verdict]

    @classmethod
    def of(cls, mark: Mark | None) -> "Verdicts":
        stored = mark.details["verdicts"] if mark else {}
        return cls(
            {
                int(concept): Verdict(**verdict | {"evidence": tuple(map(tuple, verdict["evidence"]))})
                for concept, verdict in stored.items()
            }
        )

    @classmethod
    def standing(cls, mark: Mark | None) -> "Verdicts":
        """An undone decision keeps its ticks for the tutor to go on from, but they decide nothing."""
        return cls.of(None if mark and is_reopening_undo(mark) and RESTORES_VERDICTS not in mark.details else mark)

    @property
    def present(self) -> set[int]:
        return {concept for concept, verdict in self.by_concept.items() if verdict.present}

    @property
    def chosen(self) -> dict[int, tuple[Span, ...]]:
        return {concept: verdict.evidence for concept, verdict in self.by_concept.items() if verdict.is_chosen}


def is_reopening_undo(mark: Mark) -> bool:
    return mark.act == Mark.Act.UNDONE and mark.earned is None


def rubric_id_of(mark: Mark) -> int:
    return mark.details["rubric"]


def mark_under(rubric: Rubric, verdicts: Verdicts, *, response: Response, **fields: Any) -> Mark:
    """The answer's next mark, unsaved. It has no score where a concept of the rubric lacks a verdict."""
    kept = {str(concept): vars(each) for concept, each in verdicts.by_concept.items() if concept in rubric.weights}
    mark = Mark(
        response=response, replaces_id=response.mark_id, details={"rubric": rubric.pk, "verdicts": kept}, **fields
    )
    if len(kept) == len(rubric.weights):
        mark.earned, mark.out_of = rubric.earned(verdicts.present), rubric.full_marks
    return mark


def build_marks(verdicts_by_response: Mapping[Response, Verdicts], act: str, user: User) -> list[Mark]:
    """Return each response's next mark, unsaved. They share one timestamp, which identifies them as one act."""
    current_rubrics = rubrics.in_force(response.question_id for response in verdicts_by_response)
    fields = {"act": act, "by": user, "at": timezone.now()}
    return [
        mark_under(current_rubrics[response.question_id], verdicts, response=response, comment=comment, **fields)
        for response, verdicts in verdicts_by_response.items()
        for comment in [response.mark.comment if response.mark else ""]
    ]


def carried_over(rubric: Rubric, verdicts: Verdicts, **fields: Any) -> Mark:
    """The next mark, with the verdicts of a decided one. A concept added since reopens it only if that could count."""
    mark = mark_under(rubric, verdicts, **fields)
    at_most = rubric.earned(verdicts.present | (rubric.weights.keys() - verdicts.by_concept.keys()))
    if mark.response.is_blank or at_most == rubric.earned(verdicts.present):
        mark.earned, mark.out_of = rubric.earned(verdicts.present), rubric.full_marks
    return mark
