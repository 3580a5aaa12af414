"""Changing a decided answer's ticks in reply to a learner."""

from collections.abc import Collection
from dataclasses import replace

from grading import rubrics
from grading.bulk import sample_outcomes
from grading.review import decisions
from grading.verdicts import Basis, Verdict, Verdicts, mark_under
from tutormark.accounts.models import User
from tutormark.courses.kinds import Tick
from tutormark.courses.models import Mark


def ticks(mark: Mark) -> list[Tick]:
    """None where a tutor set the score directly, since it no longer rests on them."""
    if mark.override_reason:
        return []
    present = Verdicts.of(mark).present
    criteria = rubrics.rubric_of(mark.response.question).criteria.all()
    return [Tick(each.concept_id, each.concept.text, each.concept_id in present) for each in criteria]


def tick_again(mark: Mark, present: Collection[int], by: User) -> Mark:
    rubric, old = rubrics.rubric_of(mark.response.question), Verdicts.of(mark).by_concept
    # The mark has no verdict on a concept that came after it and could not change its score.
    verdicts = {
        concept: replace(old.get(concept, Verdict(False)), present=concept in present, basis=Basis.ANSWER)
        for concept in rubric.weights
    }
    new = mark_under(
        rubric, Verdicts(verdicts), response=mark.response, act=Mark.Act.DECIDED, by=by, comment=mark.comment
    )
    decisions.record([new])
    sample_outcomes.reassess_batches_of([mark.response], by)
    return new
