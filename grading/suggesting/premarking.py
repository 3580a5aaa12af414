"""Running the engine over submitted answers, on the marking worker."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from itertools import accumulate

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from grading import rubrics
from grading.engine.downloads import models_present
from grading.engine.types import ModelsUnavailable, Pair, Prediction, Predictor
from grading.models import Rubric, Suggestion, Training
from grading.review import error_estimates, ranking
from grading.suggesting import model_loader
from grading.suggesting.failure_isolation import find_isolating_failures, probe_engine
from grading.suggesting.suggestions import Key
from tutormark.courses import locking
from tutormark.courses.answering import premarked
from tutormark.courses.models import Assessment, Question, Response
from tutormark.jobs.models import Job, Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import MOST_CRASHES, Postponed, Run, Stopped

log = logging.getLogger(__name__)

# Enough to fill the engine's batches, and few enough that a tutor can start within seconds.
BATCH = 48
# Long answers and long rubrics make a batch smaller. Work is counted in characters: each answer once, and again for
# each wording of each concept, where its length is clamped to what the engine reads.
MOST_WORK, MIN_PAIR_LENGTH, MAX_PAIR_LENGTH = 60_000, 250, 1200
# Tasks whose result a person is waiting for on a page. Pre-marking lets them go first.
WATCHED = ("grading.read_trial", "grading.read_practice", "grading.survey_answers")
PATIENCE = timedelta(seconds=30)
DOWNLOADING = gettext_noop("The marking models are being downloaded. This happens once, and takes a few minutes.")


def queue(assessment: Assessment, responses: Sequence[Response]) -> None:
    """An empty answer needs no model, and goes straight to the tutor."""
    blank = [response.pk for response in responses if response.is_blank]
    Response.objects.filter(pk__in=blank).update(state=Response.State.REVIEW)
    if len(blank) < len(responses):
        premark.enqueue(assessment_id=assessment.pk)


def queue_again(assessment: Assessment, questions: Iterable[Question]) -> None:
    """For undecided answers whose suggestions may be out of date. Those that aren't cost nothing."""
    undecided = Response.objects.filter(question__in=questions, state=Response.State.REVIEW).exclude(text="")
    if undecided.update(state=Response.State.WAITING):
        premark.enqueue(assessment_id=assessment.pk)


def hold_up(assessment: Assessment) -> str:
    return worker_hold_up() or _get_failure_message(assessment) or premark.hold_up(assessment_id=assessment.pk)


def _get_failure_message(assessment: Assessment) -> str:
    """Each batch is a job, so the one that failed need not be the latest. Its answers wait until some job runs."""
    jobs = Job.objects.filter(key=premark.key(assessment_id=assessment.pk))
    if jobs.filter(state__in=Job.UNFINISHED, notes__has_raised=True).exists():
        return gettext("The marking engine stopped on an error, and is being tried again. The server's log has it.")
    if jobs.filter(state=Job.State.FAILED).exists() and not jobs.filter(state__in=Job.UNFINISHED).exists():
        return gettext(
            "Pre-marking failed, and the server's log says why. "
            "Retry it under Background jobs, below your list of courses."
        )
    return ""


def worker_hold_up() -> str:
    reason = load_models.hold_up()
    return reason and gettext(reason)


@task("grading.load_models", Queue.MARKING, at_start=True)
def load_models(run: Run) -> None:
    """So that the first learner to submit doesn't wait for it."""
    load_predictor_or_postpone(run, None)


def load_predictor_or_postpone(run: Run, training: Training | None) -> Predictor:
    try:
        with nullcontext() if models_present(settings.MODELS_DIR) else run.saying(DOWNLOADING):
            return model_loader.load_predictor(training)
    except ModelsUnavailable as reason:
        if str(reason) != run.job.message:
            log.warning("%s", reason)
        raise Postponed(str(reason)) from reason


@task("grading.premark", Queue.MARKING)
def premark(run: Run, assessment_id: int) -> None:
    """One batch. The next is another job, so that workers share a large upload and one learner never waits for it."""
    if not run.job.notes.get("taken") and _someone_is_watching():
        premark.enqueue(assessment_id=assessment_id)
        return
    if (assessment := Assessment.objects.filter(pk=assessment_id).first()) and waiting(assessment).exists():
        training = model_loader.active_training(assessment.course_id)
        is_last_try = run.job.crashes == MOST_CRASHES - 1
        was_killed = run.job.notes.get("taken") and not run.job.notes.get("has_raised")
        with _noting_exceptions(run):
            predictor = load_predictor_or_postpone(run, training)
            taken = list(waiting(assessment).filter(pk__in=run.job.notes.get("taken") or _take(run, assessment)))
            # After a crash the batch is taken one by one, so the first that still waits is the one that crashed.
            batches = [[response] for response in taken] if run.job.crashes else [taken]
            if is_last_try and was_killed and batches:
                _skip_response(run, batches.pop(0)[0], predictor)
            for batch in batches:
                premark_these(batch, assessment, predictor, training, skips_memory_errors=is_last_try)
        run.note(taken=[])
        if _free(run, assessment).exists():
            premark.enqueue(assessment_id=assessment_id)
    premarked.send(Assessment, assessment_id=assessment_id)


def _someone_is_watching() -> bool:
    """Only for a while: if that job's message is lost, the worker has to fall idle before it is sent again."""
    recent = Job.objects.filter(state=Job.State.WAITING, queue=Queue.MARKING, created_at__gt=timezone.now() - PATIENCE)
    return recent.filter(task__in=WATCHED, run=0).exists()


@transaction.atomic
def _take(run: Run, assessment: Assessment) -> list[int]:
    locking.lock(assessment.pk)
    free = list(_free(run, assessment).values_list("pk", "question", Length("text"))[: BATCH + 1])
    taken = _within_reach(free[:BATCH])
    run.note(taken=taken)
    if len(taken) < len(free):
        premark.enqueue(assessment_id=assessment.pk)
    return taken


def get_batch_size(responses: Sequence[Response]) -> int:
    """Return how many of the first `responses` make one batch."""
    sizes = [(response.pk, response.question_id, len(response.text)) for response in responses[:BATCH]]
    return len(_within_reach(sizes))


def _within_reach(answers: list[tuple[int, int, int]]) -> list[int]:
    """Of answers' ids, questions and lengths: the first, and as many more as are a few seconds' work."""
    wordings = {
        question: sum(1 + len(criterion.other_wordings) for criterion in rubric.criteria.all())
        for question, rubric in rubrics.in_force(question for _, question, _ in answers).items()
    }
    costs = (
        length + wordings[question] * min(max(length, MIN_PAIR_LENGTH), MAX_PAIR_LENGTH)
        for _, question, length in answers
    )
    before = accumulate(costs, initial=0)
    return [pk for (pk, _, _), work in zip(answers, before, strict=False) if work < MOST_WORK]


def _free(run: Run, assessment: Assessment) -> QuerySet[Response]:
    theirs = [pk for notes in run.twins().values_list("notes", flat=True) for pk in notes.get("taken", [])]
    return waiting(assessment).exclude(pk__in=theirs)


@contextmanager
def _noting_exceptions(run: Run) -> Iterator[None]:
    """Keep `has_raised` in the job's notes, by which the next try tells an exception from a killed worker."""
    if run.job.notes.get("has_raised"):
        run.note(has_raised=False)
    try:
        yield
    except (Postponed, Stopped):
        raise
    except Exception:
        run.note(has_raised=True)
        raise


def _skip_response(run: Run, response: Response, predictor: Predictor) -> None:
    """Send a response that killed the worker to review with no suggestion, provided that the engine works at all."""
    probe_engine(predictor)
    log.warning("Answer %s stops the engine, and goes to a tutor with no suggestion.", response.pk)
    with transaction.atomic():
        ranking.queue([response.question_id])
        _hand_to_tutors([response])
        run.checkpoint()


def waiting(assessment: Assessment) -> QuerySet[Response]:
    questions = list(assessment.questions.filter(kind=rubrics.KIND).values_list("pk", flat=True))
    return Response.objects.filter(question__in=questions, state=Response.State.WAITING).order_by("question_id", "pk")


def premark_batch(assessment: Assessment, predictor: Predictor, training: Training | None = None) -> None:
    premark_these(list(waiting(assessment)[:BATCH]), assessment, predictor, training)


def premark_these(
    responses: list[Response],
    assessment: Assessment,
    predictor: Predictor,
    training: Training | None,
    *,
    skips_memory_errors: bool = False,
) -> None:
    used = rubrics.in_force(response.question_id for response in responses)
    found = find_unknown(responses, used, predictor, skips_memory_errors=skips_memory_errors)
    with transaction.atomic():
        locking.lock(assessment.pk)
        # The rubric or the version may have changed while the model ran. Then the batch is taken again.
        if rubrics.in_force(used) == used and model_loader.active_training(assessment.course_id) == training:
            store(found, predictor.version)
            _hand_to_tutors(responses)
    # Outside the transaction, since learners' saves would wait for it.
    ranking.rank([each.pk for each in responses])
    error_estimates.request_estimates(used)


def _hand_to_tutors(responses: Sequence[Response]) -> None:
    still_waiting = Response.objects.filter(pk__in=[each.pk for each in responses], state=Response.State.WAITING)
    still_waiting.update(state=Response.State.REVIEW)


def find_unknown(
    responses: Sequence[Response],
    used: Mapping[int, Rubric],
    predictor: Predictor,
    *,
    skips_memory_errors: bool = False,
) -> dict[Key, Prediction]:
    """`used` is by the question's id."""
    pairs = {
        (criterion.concept_id, response.digest): rubrics.pairs(rubric, criterion, response.text)
        for response in responses
        if not response.is_blank
        for rubric in [used[response.question_id]]
        for criterion in rubric.criteria.all()
    }
    unknown_pairs = _without_known(pairs, predictor.version)
    return find_isolating_failures(predictor, unknown_pairs, skips_memory_errors=skips_memory_errors)


def _without_known(pairs: dict[Key, list[Pair]], engine: str) -> dict[Key, list[Pair]]:
    concepts, digests = {concept for concept, _ in pairs}, {digest for _, digest in pairs}
    stored = Suggestion.objects.filter(concept__in=concepts, digest__in=digests, engine=engine)
    known = set(stored.values_list("concept", "digest"))
    return {key: pair for key, pair in pairs.items() if key not in known}


def store(found: dict[Key, Prediction], engine: str) -> None:
    Suggestion.objects.bulk_create(
        [
            Suggestion(concept_id=concept, digest=digest, engine=engine, **vars(each))
            for (concept, digest), each in found.items()
        ],
        update_conflicts=True,
        unique_fields=["concept", "digest"],
        update_fields=["engine", "second_reader", "probability", "sure", "evidence", "contradictions", "signature"],
    )
