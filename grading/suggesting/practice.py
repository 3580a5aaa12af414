"""The engine's word on a practice attempt's open answers, by the rubrics that were in force when it was submitted."""

from collections.abc import Mapping, Sequence

from django.db.models import OuterRef, Subquery

from grading import rubrics
from grading.engine.types import BLANK, Prediction
from grading.models import Rubric
from grading.suggesting import model_loader, premarking, suggestions
from grading.verdicts import Verdict, Verdicts, mark_under
from tutormark.courses.models import Attempt, Mark, Response
from tutormark.jobs.models import Job, Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run


@task("grading.read_practice", Queue.MARKING)
def read_practice(run: Run, attempt_id: int) -> None:
    if (attempt := Attempt.objects.filter(pk=attempt_id).select_related("assessment").first()) is None:
        return
    responses = list(attempt.responses.filter(question__kind=rubrics.KIND))
    training = model_loader.active_training(attempt.assessment.course_id)
    predictor = premarking.load_predictor_or_postpone(run, training)
    premarking.store(
        premarking.find_unknown(responses, _rubrics_then(attempt, responses), predictor), predictor.version
    )


def provisional_marks(attempt: Attempt, responses: Sequence[Response]) -> dict[int, Mark | None]:
    # Asked first, so that a job that ends meanwhile isn't taken for one that found nothing.
    is_reading = Job.objects.filter(
        key=read_practice.key(attempt_id=attempt.pk), state__in=[Job.State.WAITING, Job.State.RUNNING]
    ).exists()
    used = _rubrics_then(attempt, responses)
    stored = suggestions.stored_suggestions(responses, (each for rubric in used.values() for each in rubric.weights))
    predictions = {key: each.prediction for key, each in stored.items()}
    marks = {response.pk: _as_suggested(response, used[response.question_id], predictions) for response in responses}
    return {pk: mark for pk, mark in marks.items() if mark or not is_reading}


def _as_suggested(response: Response, rubric: Rubric, predictions: Mapping[suggestions.Key, Prediction]) -> Mark | None:
    verdicts = {
        concept: Verdict(prediction.present, evidence=prediction.evidence)
        for concept in rubric.weights
        if (prediction := BLANK if response.is_blank else predictions.get((concept, response.digest)))
    }
    mark = mark_under(rubric, Verdicts(verdicts), response=response)
    return mark if verdicts and mark.score is not None else None


def _rubrics_then(attempt: Attempt, responses: Sequence[Response]) -> dict[int, Rubric]:
    earlier = Rubric.objects.filter(question=OuterRef("question"), at__lte=attempt.submitted_at)
    used = rubrics.with_criteria().filter(
        question__in=[response.question_id for response in responses],
        version=Subquery(earlier.order_by("-version").values("version")[:1]),
    )
    return {rubric.question_id: rubric for rubric in used}
