"""What is left for an act on many answers to decide."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from grading import rubrics
from grading.auditing import audit
from grading.engine.types import Prediction
from grading.models import Rubric
from grading.suggesting import suggestions
from grading.verdicts import Verdicts
from tutormark.courses.models import Assessment, Mark, Question, Response


def unfinished(assessment: Assessment) -> QuerySet[Question]:
    to_review = Response.objects.filter(question=OuterRef("pk"), state=Response.State.REVIEW)
    return assessment.counted_questions.filter(Exists(to_review), kind=rubrics.KIND)


def open_answers(questions: Iterable[Question | int]) -> QuerySet[Response]:
    """An answer that is drawn for the audit, or whose decision a tutor took back, is for the review page alone."""
    to_review = Response.objects.filter(question__in=questions, state=Response.State.REVIEW)
    return audit.outside_audit(to_review).exclude(mark__act=Mark.Act.UNDONE).select_related("mark")


def without_verdict(concept_id: int, answers: QuerySet[Response]) -> QuerySet[Response]:
    return answers.filter(Q(mark=None) | ~Q(mark__details__verdicts__has_key=str(concept_id)))


def get_open_predictions(responses: Sequence[Response], rubric: Rubric) -> dict[int, dict[int, Prediction]]:
    """By the answer's id and then the concept's, the suggestion wherever no verdict stands."""
    standing = {each.pk: Verdicts.standing(each.mark).by_concept for each in responses}
    predictions: dict[int, dict[int, Prediction]] = {pk: {} for pk in standing}
    for concept in rubric.weights:
        lacking = [each for each in responses if concept not in standing[each.pk]]
        for pk, prediction in suggestions.suggest_each(lacking, concept).items():
            predictions[pk][concept] = prediction
    return predictions


def best_guess(response: Response, predictions: dict[int, Prediction]) -> dict[int, bool]:
    """By the concept's id: the verdict that stands, or else the suggestion."""
    standing = {concept: each.present for concept, each in Verdicts.standing(response.mark).by_concept.items()}
    return {concept: prediction.present for concept, prediction in predictions.items()} | standing
