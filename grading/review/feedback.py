"""What a learner sees of a marked open answer: the concepts and the model answer as they were released."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from grading import rubrics
from grading.models import Rubric
from grading.review.cards import Chip, answer_html, chips_as_decided
from grading.verdicts import Verdicts, rubric_id_of
from tutormark.courses.models import Mark
from tutormark.courses.released_versions import load_released_versions


@dataclass(frozen=True)
class FeedbackConcept:
    chip: Chip
    text: str


def render_feedback(marks: Sequence[Mark], *, reveal: bool) -> dict[int, SafeString]:
    """Return the HTML by mark id. Only with `reveal` does it have the missed concepts and the model answer."""
    marked = rubrics.with_criteria().in_bulk(set(map(rubric_id_of, marks)))
    released = load_released_versions(rubrics.with_criteria(), marks, "rubric")
    return {mark.pk: _render_mark(mark, marked[rubric_id_of(mark)], released[mark.pk], reveal) for mark in marks}


def _render_mark(mark: Mark, marked_rubric: Rubric, released_rubric: Rubric, reveal: bool) -> SafeString:
    chips = chips_as_decided(marked_rubric, Verdicts.of(mark))
    texts = {criterion.concept_id: criterion.text for criterion in released_rubric.criteria.all()}
    concepts = [FeedbackConcept(chip, texts.get(chip.criterion.concept_id, chip.criterion.text)) for chip in chips]
    expected = [concept for concept in concepts if not concept.chip.criterion.is_misconception]
    context = {
        "response": mark.response,
        "answer": answer_html(mark.response.text, chips),
        "found": [concept for concept in expected if concept.chip.present],
        "missed": [concept for concept in expected if reveal and not concept.chip.present],
        "mistaken": [concept for concept in concepts if concept.chip.present and concept not in expected],
        "has_full_marks": mark.score == 1,
        "model_answer": released_rubric.model_answer if reveal else "",
    }
    return render_to_string("grading/feedback.html", context)
