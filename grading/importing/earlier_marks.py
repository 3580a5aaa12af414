"""Marks that tutors gave elsewhere. They become decisions, and the engine learns from those that name concepts."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from grading.models import Rubric
from grading.review import decisions
from grading.suggesting import refresh
from grading.verdicts import Verdict, Verdicts, mark_under
from tutormark.courses.kinds import EarlierMark
from tutormark.courses.models import Mark, Response
from tutormark.courses.refusal import Refused
from tutormark.files.problems import quoted
from tutormark.text import fold_text

REASON = "Marked before it was imported."


def as_mark(rubric: Rubric, earlier: EarlierMark) -> Mark:
    """Unsaved, and not yet anybody's. Points that don't tell which concepts were present stand as a direct score."""
    present = _named(rubric, earlier.verdicts) if earlier.verdicts else _implied(rubric, earlier)
    verdicts = Verdicts({concept: Verdict(is_present) for concept, is_present in present.items()})
    mark = mark_under(rubric, verdicts, response=Response(), act=Mark.Act.DECIDED, comment=earlier.comment)
    if not present and earlier.earned is not None:
        mark.earned = round(decisions.HUNDRED * earlier.earned / earlier.out_of, 6)
        mark.out_of, mark.override_reason = decisions.HUNDRED, REASON
    return mark


def _implied(rubric: Rubric, earlier: EarlierMark) -> dict[int, bool]:
    """No points mean no concept. Full points mean every concept, where the rubric asks for them all."""
    needs_all = sum(rubric.weights.values()) == rubric.full_marks
    is_telling = not earlier.earned or (earlier.earned == earlier.out_of and needs_all)
    return dict.fromkeys(rubric.weights, bool(earlier.earned)) if is_telling and all(rubric.weights.values()) else {}


def _named(rubric: Rubric, verdicts: Mapping[str, bool]) -> dict[int, bool]:
    """A concept goes by the id that it was uploaded with, or by its words. One with no id goes by its number."""
    names: dict[str, int] = {}
    for criterion in rubric.criteria.all():
        ids = [criterion.concept.code] if criterion.concept.code else [f"{criterion.number}", f"c{criterion.number}"]
        names |= {fold_text(name): criterion.concept_id for name in [*ids, criterion.concept.text]}
    if unknown := [name for name in verdicts if fold_text(name) not in names]:
        raise Refused(
            _("the concept %(concept)s is not in the rubric. Give its number or its words.")
            % {"concept": quoted(unknown[0])}
        )
    present = {names[fold_text(name)]: is_present for name, is_present in verdicts.items()}
    if missing := [criterion for criterion in rubric.criteria.all() if criterion.concept_id not in present]:
        raise Refused(
            _("there is no decision on the concept %(concept)s.") % {"concept": quoted(missing[0].concept.text)}
        )
    return present


def record(decided: Sequence[Mark]) -> None:
    decisions.record(decided)
    # Until the engine has read an answer, a decision on it bears only on identical answers, and not on like ones.
    refresh.request_refresh(mark.response.question_id for mark in decided)
