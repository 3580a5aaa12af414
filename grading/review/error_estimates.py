"""Keeping each question's estimate of its remaining errors current, on a worker, so that a page reads one row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from django.db import transaction

from grading import rubrics
from grading.auditing import audit
from grading.engine.error_estimate import ConceptData, cross_validate, estimate_error_range
from grading.models import ErrorEstimate, Rubric
from grading.suggesting import precedents, suggestions
from grading.verdicts import Verdicts
from tutormark.courses.models import Question, Response
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run

# A question with more undecided pairs than this is estimated from a random sample of its responses.
MAX_PAIR_COUNT = 1500


def request_estimates(question_ids: Iterable[int]) -> None:
    for question_id in sorted(set(question_ids)):
        estimate_errors.enqueue(question_id=question_id)


@task("grading.estimate_errors", Queue.GENERAL)
def estimate_errors(run: Run, question_id: int) -> None:
    if (rubric := rubrics.in_force([question_id]).get(question_id)) is None:
        return
    responses, weight = _sample_responses(rubric)
    concepts = [_load_concept_data(concept_id, responses, weight) for concept_id in rubric.weights]
    if not any(concept.probabilities for concept in concepts):
        ErrorEstimate.objects.filter(question=question_id).delete()
        return
    error_range = estimate_error_range(concepts)
    with transaction.atomic():
        if Question.objects.filter(pk=question_id).exists():
            bounds = {"lower": error_range.lower, "upper": error_range.upper}
            ErrorEstimate.objects.update_or_create(question_id=question_id, defaults=bounds)


def _sample_responses(rubric: Rubric) -> tuple[list[Response], float]:
    """Return responses that are shown with suggestions, and how many responses each of them stands for."""
    to_review = Response.objects.filter(question=rubric.question_id, state=Response.State.REVIEW)
    ids = list(to_review.order_by("pk").values_list("pk", flat=True))
    sample_ids = Random(0).sample(ids, min(len(ids), MAX_PAIR_COUNT // max(1, len(rubric.weights))))
    sample = audit.outside_audit(Response.objects.filter(pk__in=sample_ids)).select_related("mark").order_by("pk")
    return [response for response in sample if not response.is_blank], len(ids) / max(1, len(sample_ids))


def _load_concept_data(concept_id: int, responses: Sequence[Response], weight: float) -> ConceptData:
    """Identical texts are one suggestion with a greater weight, since they are all right or all wrong."""
    undecided = [response for response in responses if concept_id not in Verdicts.standing(response.mark).by_concept]
    predictions = suggestions.suggest_each(undecided, concept_id)
    copy_counts = Counter(
        (response.text, predictions[response.pk].probability) for response in undecided if response.pk in predictions
    )
    return ConceptData(
        probabilities=[probability for _, probability in copy_counts],
        weights=[weight * copy_count for copy_count in copy_counts.values()],
        outcomes=cross_validate(precedents.get_recent_examples(concept_id)),
    )
