"""Replacing stored suggestions that another model version made, in the background.

Responses keep their state, so tutors review meanwhile. Only the suggestions that are still read are replaced: those of
undecided responses, and those of the decisions that the online adapter learns from.
"""

import logging
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from grading import rubrics
from grading.engine.types import Predictor
from grading.language_model.second_reading import queue_second_reading
from grading.models import Activation, Remembered, Rubric, Suggestion, SuggestionRefresh, Training
from grading.review import ranking
from grading.suggesting import model_loader, precedents, premarking, suggestions
from grading.suggesting.failure_isolation import probe_engine
from tutormark.courses import locking
from tutormark.courses.models import Question, Response
from tutormark.jobs.models import Job, Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import MOST_CRASHES, Run

log = logging.getLogger(__name__)

Stage = SuggestionRefresh.Stage

# The responses that one job checks. It predicts at most a pre-marking batch of them.
SCAN_SIZE = 500
PRIORITY_TASKS = (premarking.premark.name, *premarking.WATCHED)


@transaction.atomic
def request_refresh(question_ids: Iterable[int]) -> None:
    """Start the refresh of each question from its first response. A suggestion that is current is not predicted."""
    if ids := sorted(set(question_ids)):
        # Replaced and not updated, so that a job that has read the old row cannot save its cursor.
        SuggestionRefresh.objects.filter(question__in=ids).delete()
        rows = [SuggestionRefresh(question_id=question_id) for question_id in ids]
        SuggestionRefresh.objects.bulk_create(rows, ignore_conflicts=True)
        refresh_suggestions.enqueue()


def request_refresh_if_outdated(responses: Collection[Response]) -> None:
    """Request a refresh for reopened `responses` that the last one skipped because they were decided."""
    refreshes = SuggestionRefresh.objects.filter(question__in={response.question_id for response in responses})
    outdated_question_ids = []
    non_blank = [response for response in responses if not response.is_blank]
    for refresh in refreshes.exclude(model_version=""):
        digests = {response.digest for response in non_blank if response.question_id == refresh.question_id}
        concept_ids = rubrics.in_force([refresh.question_id])[refresh.question_id].weights
        current = Suggestion.objects.filter(concept__in=concept_ids, digest__in=digests, engine=refresh.model_version)
        if current.count() < len(digests) * len(concept_ids):
            outdated_question_ids.append(refresh.question_id)
    request_refresh(outdated_question_ids)


@receiver(post_save, sender=Activation)
def refresh_after_activation(instance: Activation, **kwargs: Any) -> None:
    questions = Question.objects.filter(assessment__course=instance.course_id, kind=rubrics.KIND)
    request_refresh(questions.values_list("pk", flat=True))


@task("grading.find_outdated_suggestions", Queue.MARKING, at_start=True)
def find_outdated_suggestions(run: Run) -> None:
    """Request a refresh of the questions that need one. Each is examined once for each standard version."""
    version = premarking.load_predictor_or_postpone(run, None).version
    unchecked = Question.objects.filter(kind=rubrics.KIND).exclude(suggestion_refresh__standard_version=version)
    needs_refresh = (
        Exists(SuggestionRefresh.objects.filter(question=OuterRef("pk")))
        | Exists(Suggestion.objects.filter(concept__question=OuterRef("pk")).exclude(engine=version))
        | Exists(Remembered.objects.filter(concept__question=OuterRef("pk"), suggestion=None))
    )
    outdated_ids = list(unchecked.filter(needs_refresh).values_list("pk", flat=True))
    versions = {"standard_version": version, "model_version": version}
    with transaction.atomic():
        request_refresh(outdated_ids)
        SuggestionRefresh.objects.bulk_create(
            (
                SuggestionRefresh(question_id=question_id, stage=Stage.DONE, **versions)
                for question_id in unchecked.values_list("pk", flat=True)
            ),
            ignore_conflicts=True,
        )
        if _get_pending().exists():
            refresh_suggestions.enqueue()


@task("grading.refresh_suggestions", Queue.MARKING)
def refresh_suggestions(run: Run) -> None:
    """Refresh one batch, unless a job in `PRIORITY_TASKS` is due. The next batch is another job."""
    run.wait_for_twin()
    priority_jobs = Job.objects.filter(task__in=PRIORITY_TASKS, state=Job.State.WAITING, due_at__lte=timezone.now())
    if not priority_jobs.exists() and (refresh := _get_pending().select_related("question__assessment").first()):
        _refresh_batch(run, refresh)
    if _get_pending().exists():
        refresh_suggestions.enqueue()


def _get_pending() -> QuerySet[SuggestionRefresh]:
    """Return the unfinished refreshes: first those of questions with responses to review, and the newest first."""
    to_review = Response.objects.filter(question=OuterRef("question"), state=Response.State.REVIEW)
    return SuggestionRefresh.objects.exclude(stage=Stage.DONE).order_by(
        "is_deferred", Exists(to_review).desc(), "-question"
    )


def _refresh_batch(run: Run, refresh: SuggestionRefresh) -> None:
    training = model_loader.active_training(refresh.question.assessment.course_id)
    try:
        predictor = premarking.load_predictor_or_postpone(run, training)
    except Exception:
        if training is None or refresh.is_deferred:
            raise
        # The error is raised once only deferred questions are left.
        course_refreshes = SuggestionRefresh.objects.filter(question__assessment__course=training.course_id)
        course_refreshes.update(is_deferred=True)
        return
    if refresh.model_version != predictor.version:
        refresh.stage, refresh.last_response_id, refresh.model_version = Stage.EXAMPLES, 0, predictor.version
    refresh.standard_version = model_loader.load_standard_predictor().version
    rubric = rubrics.rubric_of(refresh.question)
    responses = _get_next_responses(refresh, rubric)
    if not responses:
        refresh.stage = Stage.RESPONSES if refresh.stage == Stage.EXAMPLES else Stage.DONE
        refresh.last_response_id = 0
        _save_progress(refresh)
        ranking.queue([refresh.question_id])
        queue_second_reading(refresh.question.assessment_id)
        return
    outdated = _select_outdated(responses, rubric, predictor.version)
    if not run.job.crashes or not outdated:
        batch = outdated[: premarking.get_batch_size(outdated)]
        last_id = batch[-1].pk if len(batch) < len(outdated) else responses[-1].pk
        scanned = [response for response in responses if response.pk <= last_id]
        _replace_suggestions(refresh, scanned, batch, rubric, predictor, training)
        return
    # After a crash the cursor moves by one prediction at a time, so it stops before the response that causes it.
    for index, response in enumerate(outdated[: premarking.get_batch_size(outdated)]):
        is_skipped = index == 0 and run.job.crashes == MOST_CRASHES - 1
        if is_skipped:
            probe_engine(predictor)
            log.warning("Response %s stops the engine, and keeps its earlier suggestions.", response.pk)
        scanned = [other for other in responses if refresh.last_response_id < other.pk <= response.pk]
        if not _replace_suggestions(refresh, scanned, [] if is_skipped else [response], rubric, predictor, training):
            return
        if is_skipped:
            run.checkpoint()


def _get_next_responses(refresh: SuggestionRefresh, rubric: Rubric) -> list[Response]:
    """Return the next responses after the cursor, by id.

    Both stages include the labeled examples, since a tutor can decide a response that the cursor has not reached.
    """
    ids = {pk for pk in precedents.get_example_response_ids(rubric.weights) if pk > refresh.last_response_id}
    if refresh.stage == Stage.RESPONSES:
        to_review = refresh.question.responses.filter(state=Response.State.REVIEW, pk__gt=refresh.last_response_id)
        ids.update(to_review.order_by("pk").values_list("pk", flat=True)[:SCAN_SIZE])
    return list(Response.objects.filter(pk__in=sorted(ids)[:SCAN_SIZE]).order_by("pk"))


def _select_outdated(responses: Sequence[Response], rubric: Rubric, model_version: str) -> list[Response]:
    stored = suggestions.stored_suggestions(responses, rubric.weights)
    current_keys = {key for key, suggestion in stored.items() if suggestion.engine == model_version}
    return [
        response
        for response in responses
        if not response.is_blank and not current_keys >= {(concept, response.digest) for concept in rubric.weights}
    ]


def _replace_suggestions(
    refresh: SuggestionRefresh,
    scanned: Sequence[Response],
    outdated: Sequence[Response],
    rubric: Rubric,
    predictor: Predictor,
    training: Training | None,
) -> bool:
    """Predict `outdated`, and move the cursor past `scanned`, which includes them.

    Return False, having stored nothing, if the rubric or the active version changed during the prediction.
    """
    question = refresh.question
    predictions = premarking.find_unknown(outdated, {question.pk: rubric}, predictor)
    refresh.last_response_id = scanned[-1].pk
    with transaction.atomic():
        locking.lock(question.assessment_id)
        is_current = rubrics.in_force([question.pk]) == {question.pk: rubric}
        if not is_current or model_loader.active_training(question.assessment.course_id) != training:
            return False
        _save_progress(refresh)
        premarking.store(predictions, predictor.version)
        suggestions.link_examples(scanned, rubric.weights)
    ranking.rank([response.pk for response in scanned])
    return True


def _save_progress(refresh: SuggestionRefresh) -> None:
    """Update the row, unless `request_refresh` has replaced it."""
    fields = ("stage", "last_response_id", "standard_version", "model_version")
    SuggestionRefresh.objects.filter(pk=refresh.pk).update(**{name: getattr(refresh, name) for name in fields})
