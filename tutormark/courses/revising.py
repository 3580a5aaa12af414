"""Editing an assessment that may already have marks: a preview of the effect, then the edit and its record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet, Subquery

from tutormark.accounts.models import User
from tutormark.courses import change_log, locking, papers
from tutormark.courses.confirmation import Confirmation
from tutormark.courses.models import Assessment, Attempt, Mark, Response
from tutormark.courses.results import DECIDED, Result, Results
from tutormark.courses.totals import ratio

EXAMPLES = 15
# Attempts to a query.
BATCH = 2000


@dataclass(frozen=True)
class Effect:
    rescored: int
    reopened: int
    # Attempts with a result before and after, but not the same one.
    changed: int
    flipped: int
    examples: list[tuple[str, Result, Result]]
    # Draft attempts whose paper changes.
    writing_count: int = 0
    # Submitted attempts that are scored without a question that now counts.
    unasked_count: int = 0
    # What the request that confirms this effect must send.
    token: str = ""

    @property
    def changes_marks(self) -> bool:
        return bool(self.rescored or self.reopened or self.changed)

    def __bool__(self) -> bool:
        return bool(self.changes_marks or self.writing_count or self.unasked_count)


class _Snapshot:
    """Marks are only ever appended, so the last one's id is enough to find later how each answer stood."""

    def __init__(self, assessment: Assessment) -> None:
        self.description = change_log.describe_assessment(assessment.pk)
        self.paper = papers.build_master_paper(Assessment.objects.get(pk=assessment.pk))
        self.release_paper = papers.build_release_paper(assessment, self.paper)
        self.results = Results(assessment)
        self.decided = set(assessment.attempts.filter(state__in=DECIDED).order_by().values_list("pk", flat=True))
        self.last_mark = Mark.objects.aggregate(last=Max("pk", default=0))["last"]

    def marks_of(self, answers: QuerySet[Response]) -> QuerySet[Mark]:
        standing = Mark.objects.filter(response=OuterRef("pk"), pk__lte=self.last_mark).order_by("-pk")
        return Mark.objects.filter(pk__in=answers.values(then=Subquery(standing.values("pk")[:1])))

    def outcomes(self, attempts: list[int]) -> dict[int, Result]:
        return self.results.of_stored(self.marks_of(Response.objects.filter(attempt__in=attempts)))

    def scores(self, answers: QuerySet[Response]) -> dict[int, Fraction]:
        scored = self.marks_of(answers).exclude(earned=None).values_list("response", "earned", "out_of")
        return {pk: ratio(earned, out_of) for pk, earned, out_of in scored}


@transaction.atomic
def revise(
    assessment: Assessment,
    edit: Callable[[], object],
    by: User,
    confirmation: Confirmation,
    *,
    updates_drafts: bool = True,
) -> Effect | None:
    """Make the edit and log it. If it has an effect that `confirmation` doesn't cover, roll it back and return that.

    Without `updates_drafts`, attempts in progress keep their papers, and only an effect on marks needs confirming.
    """
    locking.lock(assessment.pk)
    before = _Snapshot(assessment)
    edit()
    after = _Snapshot(assessment)
    remarked = Response.objects.filter(question__assessment=assessment, mark__gt=before.last_mark)
    changed, outdated_ids = _compare_results(before, after, remarked)
    writing_count = papers.send_edit_to_drafts(assessment, before.paper, after.paper) if updates_drafts else 0
    if not confirmation.covers_any_effect:
        effect = _effect(before.scores(remarked), after.scores(remarked), changed)
        # The counts of attempts are left out: during an exam they change faster than a tutor can confirm.
        outcomes = [[pk, _outcome(old), _outcome(new)] for pk, (old, new) in changed.items()]
        token = confirmation.create_token([assessment.pk, effect.rescored, effect.reopened, outcomes])
        unasked_count = _count_unasked(assessment, before, after) if updates_drafts else 0
        effect = replace(effect, writing_count=writing_count, unasked_count=unasked_count, token=token)
        if effect and not confirmation.covers(token):
            transaction.set_rollback(True)
            return effect

    # What was released stands until a tutor releases the new result.
    for batch in _batches(outdated_ids):
        Attempt.objects.filter(pk__in=batch).update(state=Attempt.State.READY)
    _filter_reworded_releases(assessment, before, after).update(state=Attempt.State.READY)
    change_log.log_changes(assessment, by, before.description, after.description)
    return None


def _count_unasked(assessment: Assessment, before: _Snapshot, after: _Snapshot) -> int:
    added_ids = after.results.weightings.keys() - before.results.weightings.keys()
    if not added_ids:
        return 0
    responses = Response.objects.filter(attempt=OuterRef("pk"), question__in=added_ids)
    return assessment.attempts.exclude(state__in=Attempt.PRIVATE).exclude(Exists(responses)).count()


def _filter_reworded_releases(assessment: Assessment, before: _Snapshot, after: _Snapshot) -> QuerySet[Attempt]:
    """Return the released attempts that a new release would give other feedback or, if imported, another text."""
    old, new = before.release_paper, after.release_paper
    common_ids = old.items.keys() & new.items.keys()
    explained_ids = [
        pk
        for pk in common_ids
        if old.get_explanation(pk) != new.get_explanation(pk)
        or old.feedback_versions.get(str(pk)) != new.feedback_versions.get(str(pk))
    ]
    reworded_ids = [pk for pk in common_ids if old.items[pk].text != new.items[pk].text]
    responses = Response.objects.filter(
        Q(question__in=explained_ids) | Q(question__in=reworded_ids, attempt__paper=None), question__is_dropped=False
    )
    return assessment.attempts.filter(state=Attempt.State.RELEASED, pk__in=responses.values("attempt"))


def _batches(ids: Iterable[int]) -> list[list[int]]:
    in_order = sorted(ids)
    return [in_order[start : start + BATCH] for start in range(0, len(in_order), BATCH)]


def _compare_results(
    before: _Snapshot, after: _Snapshot, remarked: QuerySet[Response]
) -> tuple[dict[int, tuple[Result, Result]], list[int]]:
    """Return the old and new result of each attempt whose outcome changes, and the ids of those to release again.

    The second also has those whose outcome stays but now rests on other questions. An edit to mere words reads none.
    """
    concerned = before.decided & after.decided
    if before.results.scores_as(after.results):
        concerned &= set(remarked.values_list("attempt", flat=True))
    changed, outdated_ids = {}, []
    for batch in _batches(concerned):
        old, new = before.outcomes(batch), after.outcomes(batch)
        for pk in (pk for pk in batch if pk in old and pk in new):
            if _outcome(old[pk]) != _outcome(new[pk]):
                changed[pk] = (old[pk], new[pk])
            if pk in changed or len(old[pk].mark_ids) != len(new[pk].mark_ids):
                outdated_ids.append(pk)
    return changed, outdated_ids


def _outcome(result: Result) -> tuple:
    return result.total, result.passed, result.areas


def _effect(
    old_scores: dict[int, Fraction], new_scores: dict[int, Fraction], changed: dict[int, tuple[Result, Result]]
) -> Effect:
    flipped = {pk for pk, (old, new) in changed.items() if old.passed != new.passed}
    shown = sorted(changed, key=lambda pk: pk not in flipped)[:EXAMPLES]
    names = dict(Attempt.objects.filter(pk__in=shown).values_list("pk", "learner__name"))
    return Effect(
        rescored=sum(score != old_scores.get(pk) for pk, score in new_scores.items()),
        reopened=len(old_scores.keys() - new_scores.keys()),
        changed=len(changed),
        flipped=len(flipped),
        examples=[(names[pk], *changed[pk]) for pk in shown],
    )
