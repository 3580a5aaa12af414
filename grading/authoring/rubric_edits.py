"""Saving a rubric that may already have suggestions and marks under it."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from grading import rubrics
from grading.authoring.earlier_verdicts import EarlierVerdicts
from grading.models import Concept, Criterion, Rubric, Suggestion
from grading.review import ranking
from grading.suggesting import premarking, refresh, suggestions
from grading.verdicts import Verdict, Verdicts, carried_over, mark_under
from tutormark.accounts.models import User
from tutormark.courses import marks
from tutormark.courses.models import Mark, Question

BATCH = 2000


@transaction.atomic
def save_rubric(
    question: Question, wording: rubrics.Wording, by: User, corrections: Mapping[int, str] | None = None
) -> None:
    """`corrections` are, by a concept's id, new words that the tutor says mean the same."""
    old = rubrics.in_force([question.pk]).get(question.pk)
    if old and rubrics.Wording.of(old).is_equivalent(wording) and old.question_text == question.text:
        return
    if old:
        _correct(old, corrections or {})
    new = rubrics.add_version(question, wording, by)
    if old is None:
        return
    reopened = _rescore(question, new, EarlierVerdicts(old, new), by)
    before = _what_the_engine_reads(old)
    outdated = [pk for pk, read in _what_the_engine_reads(new).items() if read != before.get(pk)]
    if Suggestion.objects.filter(concept__in=outdated).update(engine=""):
        refresh.request_refresh([question.pk])
    if outdated or reopened:
        premarking.queue_again(question.assessment, [question])
    ranking.start_over([question.pk])


def _correct(rubric: Rubric, corrections: Mapping[int, str]) -> None:
    """Words that another concept has are no correction: the tutor has moved that concept to this row."""
    texts = {criterion.concept_id: criterion.concept.text for criterion in rubric.criteria.all()}
    for pk, text in corrections.items():
        if pk in texts and text.split() not in map(str.split, texts.values()):
            Criterion.objects.filter(concept=pk, superseded_text="").update(superseded_text=texts[pk])
            Concept.objects.filter(pk=pk).update(text=text)


def _what_the_engine_reads(rubric: Rubric) -> dict[int, object]:
    return {criterion.concept_id: rubrics.pairs(rubric, criterion, answer="") for criterion in rubric.criteria.all()}


def _rescore(question: Question, rubric: Rubric, earlier_verdicts: EarlierVerdicts, by: User) -> int:
    """Verdicts on unchanged concepts hold, and a person's own score stays. Says how many answers it reopened."""
    marked = question.responses.filter(mark__override_reason="")
    ids = list(marked.values_list("pk", flat=True))
    reopened = 0
    for start in range(0, len(ids), BATCH):
        batch_ids = ids[start : start + BATCH]
        restored = earlier_verdicts.find(batch_ids)
        latest = Mark.objects.filter(pk__in=marked.filter(pk__in=batch_ids).values("mark")).select_related("response")
        changed = [new for old in latest if (new := _rescored(old, rubric, restored.get(old.response_id, {}), by))]
        marks.record(changed)
        suggestions.remember([mark for mark in changed if mark.response_id in restored])
        reopened += sum(mark.score is None for mark in changed)
    return reopened


def _rescored(old: Mark, rubric: Rubric, restored: dict[int, Verdict], by: User) -> Mark | None:
    """Return the mark that replaces `old`, or None if it can stand. `restored` fills the gaps in its verdicts."""
    standing = Verdicts.standing(old).by_concept
    verdicts = Verdicts(restored | standing)
    fields: dict[str, Any] = {"response": old.response, "act": Mark.Act.RESCORED, "by": by, "comment": old.comment}
    has_gained_verdict = bool(restored.keys() - standing.keys())
    if old.score is None and not has_gained_verdict:
        # Removing the one concept that was still open decides the answer.
        new = mark_under(rubric, verdicts, **fields)
        return new if new.score is not None else None
    new = carried_over(rubric, verdicts, **fields)
    return new if has_gained_verdict or new.score != old.score or standing.keys() - rubric.weights.keys() else None
