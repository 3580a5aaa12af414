"""Recording one act's verdicts on many answers, and taking them back. An answer is decided once no concept is open."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Max, QuerySet

from grading import rubrics
from grading.bulk import sample_outcomes
from grading.bulk.undecided import open_answers
from grading.models import Rubric, SureBatch
from grading.review import decisions
from grading.suggesting import suggestions
from grading.verdicts import Basis, Verdict, Verdicts, build_marks
from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.models import Assessment, Mark, Response

ACTS = (Mark.Act.GROUPED, Mark.Act.TICKED, Mark.Act.SAMPLED)


@dataclass(frozen=True)
class Ruling:
    response_id: int
    concept_id: int
    present: bool
    suggested: bool | None


@dataclass(frozen=True)
class Conflict:
    """A ruling that was not saved, because its response or its rubric changed after the tutor's page was rendered."""

    ruling: Ruling
    response: Response
    # None where the concept has no current verdict.
    stored_verdict: Verdict | None
    is_replaceable: bool


@dataclass(frozen=True)
class Outcome:
    verdicts: int
    answers: int
    conflicts: list[Conflict]
    # The highest mark id when the act ended. A later mark is one that `conflicts` does not show.
    last_mark_id: int
    # Responses that went back to review because these rulings stopped a sure batch.
    reopened_count: int


@transaction.atomic
def record(
    assessment: Assessment,
    rulings: Iterable[Ruling],
    act: str,
    basis: Basis,
    by: User,
    *,
    last_seen_mark_id: int | None = None,
) -> Outcome:
    """Save each ruling on a concept that has no verdict, and return as conflicts those that differ from what is stored.

    With `last_seen_mark_id`, a ruling also replaces the verdict of a mark up to that id. Repeated rulings count once.
    """
    ruled: dict[int, list[Ruling]] = defaultdict(list)
    for ruling in rulings:
        ruled[ruling.response_id].append(ruling)
    locking.lock(assessment.pk)
    named = Response.objects.filter(pk__in=ruled, question__assessment=assessment, question__kind=rubrics.KIND)
    responses = list(named.exclude(state=Response.State.DRAFT).select_related("mark").order_by("pk"))
    in_force = rubrics.in_force(each.question_id for each in responses)
    still_open = set(open_answers(in_force).filter(pk__in=ruled).values_list("pk", flat=True))
    ruled_concepts = [ruling.concept_id for each in ruled.values() for ruling in each]
    stored = suggestions.stored_suggestions(responses, ruled_concepts)
    learned = suggestions.learned_evidence(responses, ruled_concepts)

    next_verdicts, conflicts, added = {}, [], 0
    for response in responses:
        verdicts, new = Verdicts.standing(response.mark).by_concept, {}
        was_seen = last_seen_mark_id is not None and (response.mark_id or 0) <= last_seen_mark_id
        for ruling in ruled[response.pk]:
            concept_id, verdict = ruling.concept_id, verdicts.get(ruling.concept_id)
            if verdict and verdict.present == ruling.present:
                continue
            is_replaceable = _is_replaceable(response, concept_id, in_force[response.question_id])
            is_gap = verdict is None and response.pk in still_open
            if is_replaceable and (is_gap or was_seen) and response.state != Response.State.WAITING:
                new[concept_id] = Verdict(ruling.present, ruling.suggested, basis=basis).citing(
                    stored.get((concept_id, response.digest)), learned.get((concept_id, response.pk))
                )
            else:
                conflicts.append(Conflict(ruling, response, verdict, is_replaceable))
        if new:
            next_verdicts[response] = Verdicts(verdicts | new)
        added += len(new)
    append(next_verdicts, act, by)
    reopened_count = sample_outcomes.reassess_batches_of(next_verdicts.keys(), by)
    return Outcome(added, len(next_verdicts), conflicts, get_last_mark_id(), reopened_count)


def get_last_mark_id() -> int:
    return Mark.objects.aggregate(last=Max("pk", default=0))["last"]


def _is_replaceable(response: Response, concept_id: int, rubric: Rubric) -> bool:
    return concept_id in rubric.weights and not (response.mark and response.mark.override_reason)


def append(verdicts: Mapping[Response, Verdicts], act: str, by: User) -> None:
    decisions.record(build_marks(verdicts, act, by))


def latest_undoable(assessment: Assessment, by: User) -> Mark | None:
    """A mark of the tutor's very last act, if that was one on many answers here."""
    mark = Mark.objects.filter(by=by).select_related("response__question").order_by("-pk").first()
    return mark if mark and mark.act in ACTS and mark.response.question.assessment_id == assessment.pk else None


def concept_ruled_on(mark: Mark) -> int:
    earlier = Verdicts.standing(mark.replaces).by_concept
    return min(pk for pk, verdict in Verdicts.of(mark).by_concept.items() if verdict != earlier.get(pk))


@transaction.atomic
def undo(mark: Mark, by: User) -> tuple[int, int]:
    """Revert the act that made `mark`. Return how many responses were reverted, and how many were marked since."""
    locking.lock(mark.response.question.assessment_id)
    act = Mark.objects.filter(by=mark.by, at=mark.at, act=mark.act)
    reverted_count = _undo_batch(mark, by) if mark.act == Mark.Act.SAMPLED else _undo_marks(act, by)
    return reverted_count, act.count() - reverted_count


def _undo_batch(mark: Mark, user: User) -> int:
    batches = mark.response.question.assessment.sure_batches.exclude(state=SureBatch.State.DRAWN)
    batch = batches.filter(by=mark.by, at__lte=mark.at).order_by("at").last()
    if batch is None or batch.state != SureBatch.State.CONFIRMED:
        return 0
    sample_outcomes.revoke_batch(batch, SureBatch.State.UNDONE, user)
    return batch.reopened_count


def _undo_marks(act_marks: QuerySet[Mark], user: User) -> int:
    current_marks = act_marks.filter(response__mark=F("pk")).select_related("response__mark", "replaces")
    earlier_verdicts = {mark.response: Verdicts.standing(mark.replaces) for mark in current_marks}
    restored_marks = build_marks(earlier_verdicts, Mark.Act.REOPENED, user)
    for mark in restored_marks:
        if mark.score is not None:
            # The act had replaced a verdict of a decided response, which stays decided.
            mark.act = Mark.Act.UNDONE
    decisions.record(restored_marks)
    return len(restored_marks)
