"""Revising stored suggestions with the language model.

This runs after pre-marking and on the training worker, so a slow endpoint never keeps an answer from review.
"""

import logging
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction

from grading import rubrics
from grading.engine.language_model.circuit_breaker import CircuitBreaker
from grading.engine.language_model.redaction import Redactor
from grading.engine.language_model.second_reader import ReadingOutcome, SecondReader
from grading.engine.other_wordings import combine_wordings
from grading.engine.types import Pair, Prediction
from grading.language_model.endpoint import describe_outage, get_approved_endpoint
from grading.language_model.identities import build_redactor
from grading.models import Rubric, Suggestion, Training
from grading.review import ranking
from grading.suggesting import model_loader
from tutormark.courses import locking
from tutormark.courses.models import Assessment, Question, Response
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Postponed, Run

log = logging.getLogger(__name__)

RETRY_DELAY = timedelta(minutes=5)
# After this long, the job lets the queue's other jobs go first.
TIME_SLICE_SECONDS = 60
# How often one job tries a suggestion whose request fails.
MAX_TRY_COUNT = 3


def queue_second_reading(assessment_id: int, **signal_arguments: object) -> None:
    """Queue the job if the course has a second reader. This receives the `premarked` signal."""
    course_id = Assessment.objects.filter(pk=assessment_id).values_list("course", flat=True).first()
    if course_id and get_approved_endpoint(model_loader.active_training(course_id)):
        read_doubtful_suggestions.enqueue(course_id=course_id)


def expire_second_readings(course_id: int) -> None:
    """Mark each suggestion that had a second reading as outdated, so that a refresh replaces it."""
    suggestions = Suggestion.objects.filter(concept__question__assessment__course=course_id)
    suggestions.exclude(second_reader="").update(engine="")


@dataclass(frozen=True)
class DoubtfulSuggestion:
    suggestion: Suggestion
    question: Question
    rubric: Rubric
    # One for each wording of the concept.
    pairs: list[Pair]
    redactor: Redactor


@task("grading.read_doubtful_suggestions", Queue.TRAINING)
def read_doubtful_suggestions(run: Run, course_id: int) -> None:
    run.wait_for_twin()
    training = model_loader.active_training(course_id)
    if training is None or (endpoint := get_approved_endpoint(training)) is None:
        return
    client = CircuitBreaker(endpoint.create_client(), before_request=run.check)
    # These wait until all others are read, so a pair that always times out blocks no other.
    failed_ids = list(run.job.notes.get("failed_ids", []))
    deadline = time.monotonic() + TIME_SLICE_SECONDS
    for doubtful in _find_doubtful_suggestions(course_id, failed_ids):
        if model_loader.active_training(course_id) != training:
            return
        reader = SecondReader(client, doubtful.redactor)
        prediction = combine_wordings([reader.revise(pair, doubtful.suggestion.prediction) for pair in doubtful.pairs])
        if ReadingOutcome.UNAVAILABLE in reader.outcomes.values():
            failed_ids.append(doubtful.suggestion.pk)
            run.note(failed_ids=failed_ids)
        else:
            _save_prediction(doubtful, prediction, endpoint.label, training)
        if client.is_open:
            log.warning("The language model at %s is unavailable: %s.", endpoint.host, client.last_error)
            raise Postponed(describe_outage(endpoint, client.last_error), RETRY_DELAY)
        if time.monotonic() > deadline and run.holds_up_others():
            read_doubtful_suggestions.enqueue(course_id=course_id)
            return
    if failed_ids and (try_count := run.job.notes.get("try_count", 1)) < MAX_TRY_COUNT:
        run.note(failed_ids=[], try_count=try_count + 1)
        raise Postponed("", RETRY_DELAY)


def _find_doubtful_suggestions(course_id: int, excluded_ids: Collection[int]) -> Iterator[DoubtfulSuggestion]:
    """Yield the unread doubtful suggestions of undecided responses. Each is loaded just before it is yielded."""
    undecided = Response.objects.filter(state=Response.State.REVIEW)
    unread = Suggestion.objects.filter(sure=False, second_reader="").exclude(engine="")
    for question in Question.objects.filter(assessment__course=course_id, kind=rubrics.KIND).order_by("pk"):
        digests = set(unread.filter(concept__question=question).values_list("digest", flat=True))
        responses = undecided.filter(question=question).only("text").order_by("pk").iterator() if digests else ()
        response_ids = {response.digest: response.pk for response in responses if response.digest in digests}
        if not response_ids:
            continue
        # After listing the responses, so that it knows all their authors.
        redactor = build_redactor(course_id)
        for digest, response_id in response_ids.items():
            if (rubric := rubrics.in_force([question.pk]).get(question.pk)) is None:
                break
            for criterion in rubric.criteria.all():
                suggestion = unread.filter(concept=criterion.concept_id, digest=digest).first()
                response = undecided.filter(pk=response_id).first()
                if suggestion and response and suggestion.pk not in excluded_ids:
                    pairs = rubrics.pairs(rubric, criterion, response.text)
                    yield DoubtfulSuggestion(suggestion, question, rubric, pairs, redactor)


@transaction.atomic
def _save_prediction(doubtful: DoubtfulSuggestion, prediction: Prediction, label: str, training: Training) -> None:
    """Store `prediction`, unless the rubric, the active version or the suggestion changed during the request."""
    question, suggestion = doubtful.question, doubtful.suggestion
    locking.lock(question.assessment_id)
    is_rubric_current = rubrics.in_force([question.pk]).get(question.pk) == doubtful.rubric
    if is_rubric_current and model_loader.active_training(training.course_id) == training:
        Suggestion.objects.filter(pk=suggestion.pk, engine=suggestion.engine).update(
            second_reader=label,
            probability=prediction.probability,
            evidence=prediction.evidence,
            contradictions=prediction.contradictions,
        )
        if prediction != suggestion.prediction:
            ranking.queue([question.pk])
