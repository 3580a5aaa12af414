"""A tutor's decision on an answer, and taking it back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from django.db import transaction

from grading import rubrics
from grading.auditing import audit
from grading.bulk import sample_outcomes
from grading.engine.types import Span
from grading.models import BlindVerdict, Rubric
from grading.review import ranking
from grading.suggesting import premarking, refresh, suggestions
from grading.verdicts import RESTORES_VERDICTS, Verdict, Verdicts, carried_over, mark_under, rubric_id_of
from tutormark.accounts.models import User
from tutormark.courses import locking, marks
from tutormark.courses.models import Assessment, Mark, Response

HUNDRED = Decimal(100)
# How many of a tutor's latest marks U reaches back through.
UNDO_DEPTH = 200
REOPENING_ACTS = (Mark.Act.UNDONE, Mark.Act.REOPENED)


class RubricChanged(Exception):
    """The tutor marked against a version that is no longer in force."""


@dataclass(frozen=True)
class Decision:
    present: frozenset[int]
    # What the tutor was shown for each concept that had a suggestion.
    suggested: Mapping[int, bool] = field(default_factory=dict)
    comment: str = ""
    # A percentage that stands in place of the concepts' score. It needs a reason.
    override: Decimal | None = None
    reason: str = ""
    # By the concept's id: the evidence that the tutor was shown, and that which they chose in its place.
    evidence: Mapping[int, tuple[Span, ...]] = field(default_factory=dict)
    chosen: Mapping[int, tuple[Span, ...]] = field(default_factory=dict)


@locking.atomic_in_turn()
def decide(response: Response, decision: Decision, by: User, *, rubric_id: int, seen_mark_id: int | None) -> Mark:
    """Raises `marks.Stale` or `RubricChanged` if either has moved on from what the tutor saw."""
    locking.lock(response.question.assessment_id)
    response.refresh_from_db(fields=["mark", "state"])
    rubric = rubrics.rubric_of(response.question)
    if rubric.pk != rubric_id:
        raise RubricChanged
    mark = decided_mark(response, rubric, decision, by, suggestions.stored_suggestions([response], rubric.weights))
    if response.mark_id != seen_mark_id:
        if response.mark and response.mark.replaces_id == seen_mark_id and _content(response.mark) == _content(mark):
            # The same save arriving twice, or a colleague who decided just the same.
            return response.mark
        raise marks.Stale
    if response.mark and _is_repeat(mark, response.mark):
        return response.mark
    if not decision.suggested and decision.override is None and audit.is_blind(response):
        audit.note(response, rubric, decision.present, by)
    record([mark])
    sample_outcomes.reassess_batches_of([response], by)
    return mark


def _is_repeat(mark: Mark, latest: Mark) -> bool:
    """A tutor who comes back to their own decision, and confirms it as it is, has decided nothing new."""
    same = [(each.act, each.by_id, rubric_id_of(each), _content(each)) for each in (mark, latest)]
    return same[0] == same[1]


def decided_mark(response: Response, rubric: Rubric, decision: Decision, by: User, stored: suggestions.Stored) -> Mark:
    verdicts = {}
    for concept in rubric.weights:
        verdict = Verdict(concept in decision.present, decision.suggested.get(concept))
        verdicts[concept] = verdict.citing(stored.get((concept, response.digest)), decision.evidence.get(concept))
        if verdict.present and (chosen := decision.chosen.get(concept)):
            verdicts[concept] = replace(verdicts[concept], evidence=chosen, is_chosen=True)
    mark = mark_under(
        rubric, Verdicts(verdicts), response=response, act=Mark.Act.DECIDED, by=by, comment=decision.comment
    )
    if decision.override is not None:
        mark.earned, mark.out_of, mark.override_reason = decision.override, HUNDRED, decision.reason
    return mark


def record(decided: Sequence[Mark]) -> None:
    marks.record(decided)
    suggestions.remember(decided)
    ranking.queue(mark.response.question_id for mark in decided)
    reopened = [mark.response for mark in decided if mark.act in REOPENING_ACTS and mark.score is None]
    refresh.request_refresh_if_outdated(reopened)


def _content(mark: Mark) -> tuple:
    verdicts = Verdicts.of(mark)
    return mark.score, verdicts.present, verdicts.chosen, mark.comment, mark.override_reason


def latest_undoable(assessment: Assessment, by: User) -> Mark | None:
    """This tutor's latest decision here that nothing has replaced."""
    # Sifted here: given these conditions, SQLite would start from every answer of the assessment.
    columns = ["pk", "act", "response__mark", "response__question__assessment", "response__question__kind"]
    for pk, *facts in Mark.objects.filter(by=by).order_by("-pk").values_list(*columns)[:UNDO_DEPTH]:
        if facts == [Mark.Act.DECIDED, pk, assessment.pk, rubrics.KIND]:
            return Mark.objects.get(pk=pk)
    return None


@transaction.atomic
def undo(mark: Mark, by: User) -> None:
    """Bring back the score, or the verdicts, that `mark` replaced. Raises `marks.Stale` if it is not the latest."""
    response, earlier = mark.response, mark.replaces
    locking.lock(response.question.assessment_id)
    rubric = rubrics.rubric_of(response.question)
    earlier_verdicts = Verdicts.standing(earlier)
    fields: dict[str, Any] = {"response": response, "act": Mark.Act.UNDONE, "by": by}
    if earlier and (earlier.score is not None or earlier_verdicts.by_concept):
        build_mark = mark_under if earlier.score is None else carried_over
        restored = build_mark(rubric, earlier_verdicts, comment=earlier.comment, **fields)
        if earlier.override_reason:
            restored.earned, restored.out_of = earlier.earned, HUNDRED
            restored.override_reason = earlier.override_reason
        if restored.score is None:
            restored.details[RESTORES_VERDICTS] = True
    else:
        restored = mark_under(rubric, Verdicts.of(mark), comment=mark.comment, **fields)
        restored.earned = restored.out_of = None
    restored.replaces = mark
    if earlier is None or earlier.score is None:
        audit.withdraw(response, BlindVerdict.Against.ENGINE, by)
    record([restored])
    if restored.earned is None and len(suggestions.suggest(response, rubric)) < len(rubric.weights):
        premarking.queue_again(response.question.assessment, [response.question])
