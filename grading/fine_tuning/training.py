"""Fine-tuning on a course's decisions. Training only proposes: a person activates a version, and can go back."""

from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from grading import rubrics
from grading.engine.training.examples import Example, NotEnoughDecisions, check_enough
from grading.engine.training.recipe import COMPARISONS, Recipe
from grading.engine.types import ModelsUnavailable
from grading.fine_tuning import tuned_files
from grading.language_model import evaluation, second_reading
from grading.language_model.endpoint import ENDPOINT_CHANGED, get_approved_endpoint, get_matching_endpoint
from grading.models import Activation, EndpointApproval, Remembered, Training
from grading.models.training import Method
from grading.suggesting import model_loader
from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.models import Course, Question, Response
from tutormark.courses.refusal import Refused
from tutormark.courses.totals import percent, ratio
from tutormark.jobs.models import Job, Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Failed, Run

# The latest ones. More would take a processor days.
MOST_DECISIONS = 20_000


def examples(course: Course) -> list[Example]:
    """Tutors' own standing verdicts on the concepts now in force, oldest first."""
    questions = Question.objects.filter(assessment__course=course, kind=rubrics.KIND)
    pass_marks = dict(questions.values_list("pk", "assessment__pass_mark"))
    criteria = {
        criterion.concept_id: (rubric, criterion.concept)
        for rubric in rubrics.in_force(pass_marks).values()
        for criterion in rubric.criteria.all()
    }
    verdicts = Remembered.objects.filter(concept__in=criteria, response__state=Response.State.DECIDED).order_by("-pk")
    rows = verdicts.values_list(
        "concept", "present", "response__text", "response__mark__earned", "response__mark__out_of"
    )
    return [
        Example(
            rubrics.pair(rubric, concept, text),
            present,
            percent(ratio(earned, out_of)) >= pass_marks[rubric.question_id],
        )
        for concept_id, present, text, earned, out_of in reversed(list(rows[:MOST_DECISIONS]))
        if earned is not None and out_of is not None
        for rubric, concept in [criteria[concept_id]]
    ]


def start(course: Course, by: User, recipe: Recipe | None, comparison: str = "", seeds: int = 1) -> Training:
    """Queue a training by the paper's `recipe`, or with None one that continues the shipped adapters."""
    taught = examples(course)
    try:
        for each in COMPARISONS[comparison].values() if comparison else [recipe or Recipe()]:
            check_enough(taught, each)
    except NotEnoughDecisions as shortage:
        raise Refused(str(shortage)) from shortage
    if recipe is None:
        return _queue_training(course, by, method=Method.ADAPTER)
    fields = {"base_model": settings.TUNING_BASE_MODEL, "options": asdict(recipe)}
    return _queue_training(course, by, method=Method.PAPER, comparison=comparison, seeds=seeds, **fields)


def start_evaluation(course: Course, user: User, fingerprint: str) -> Training:
    """Queue a measurement of the language model. `fingerprint` is that of the endpoint which `user` was shown."""
    if (endpoint := get_matching_endpoint(fingerprint)) is None:
        raise Refused(str(ENDPOINT_CHANGED))
    try:
        evaluation.sample_decisions(examples(course))
    except NotEnoughDecisions as shortage:
        raise Refused(str(shortage)) from shortage
    with transaction.atomic():
        training = _queue_training(course, user, base_model=endpoint.model_name, endpoint_host=endpoint.host)
        EndpointApproval.objects.create(training=training, fingerprint=fingerprint)
    return training


@transaction.atomic
def _queue_training(course: Course, user: User, **fields: Any) -> Training:
    locking.lock_course(course.pk)
    if course.trainings.filter(job__state__in=[Job.State.WAITING, Job.State.RUNNING]).exists():
        raise Refused(_("This course is already training. Wait for that, or cancel it."))
    training = course.trainings.create(by=user, number=course.trainings.count() + 1, **fields)
    training.job = train.enqueue(training_id=training.pk)
    training.save()
    return training


@task("grading.train", Queue.TRAINING)
def train(run: Run, training_id: int) -> None:
    training = Training.objects.filter(pk=training_id, report__isnull=True).first()
    if training is None:
        return
    try:
        if training.is_language_model:
            report = evaluation.evaluate_language_model(run, training, examples(training.course))
        else:
            report = _compare(run, training) if training.comparison else _fine_tune(run, training)
    except (NotEnoughDecisions, ModelsUnavailable) as reason:
        raise Failed(str(reason)) from reason
    with transaction.atomic():
        run.check()
        Training.objects.filter(pk=training_id).update(report=report)


def _fine_tune(run: Run, training: Training) -> dict:
    active = model_loader.active_training(training.course_id)
    current = model_loader.load_predictor(active)
    # A run that was killed may have left part of a model. None of it counts until there is a report.
    tuned_files.forget(training.folder)
    # Before reading, or an erasure in between would go unnoticed.
    Training.objects.filter(pk=training.pk).update(read_at=timezone.now(), saw_erased=False)
    taught = examples(training.course)
    if training.method == Method.PAPER:
        from grading.engine.training import training as engine

        report = engine.train(taught, training.recipe, training.base_model, training.folder, current, run.progress)
    else:
        from grading.engine.training.adapter_pipeline import fine_tune_adapters

        report = fine_tune_adapters(taught, training.folder, current, run.progress, settings.MODELS_DIR)
    tuned_files.share(training.folder)
    return asdict(report) | {"current": active.number if active and not active.is_language_model else None}


def _compare(run: Run, training: Training) -> dict:
    from grading.engine.training.comparison import compare

    recipes = COMPARISONS[training.comparison]
    return asdict(compare(examples(training.course), recipes, training.seeds, training.base_model, run.progress))


def did_worse(training: Training) -> bool:
    """Than the engine that was marking when it was trained, on answers that it had not seen."""
    if training.is_language_model and training.report:
        return training.report["second_reader"]["macro_f1"] < training.report["standard"]["macro_f1"]
    held_out = (training.report or {}).get("unseen_answers")
    return held_out is not None and held_out["tuned"]["macro_f1"] < held_out["current"]["macro_f1"]


@transaction.atomic
def activate(course: Course, training: Training | None, by: User) -> None:
    """None goes back to the standard engine. Undecided answers are pre-marked again, and decisions stay."""
    if training and not training.can_activate:
        raise Refused(_("Only a finished version that judges concepts can be used for marking."))
    if training and training.is_language_model and not get_approved_endpoint(training):
        raise Refused(str(ENDPOINT_CHANGED))
    active = model_loader.active_training(course.pk)
    if training != active:
        Activation.objects.create(course=course, training=training, replaces=active, by=by)
        if active and active.is_language_model:
            second_reading.expire_second_readings(course.pk)
