"""An engine that fails, as against an answer that it fails on."""

from unittest.mock import Mock

import pytest
from django.utils import timezone

from grading.engine.predictor import ConceptPredictor
from grading.engine.shipped_adapters import MODELS
from grading.engine.types import ModelLoadError, Pair
from grading.models import Suggestion
from tests.grading.suggesting.test_premarking import Death, work_through_deaths
from tests.quiz import PARTLY, PERFECT, WRONG
from tutormark.courses.models import Response
from tutormark.jobs.models import Job, Worker
from tutormark.jobs.queueing import retry
from tutormark.jobs.running import MOST_CRASHES, run_job

TORCH_MEMORY_ERROR = RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 4096 bytes.")


def run_waiting_jobs(round_count):
    """Run each waiting job once a round, without waiting for its retry delay."""
    for _ in range(round_count):
        Job.objects.update(due_at=timezone.now())
        for job in Job.objects.filter(state=Job.State.WAITING).order_by("pk"):
            run_job(job.pk)


def get_states():
    return set(Response.objects.values_list("state", flat=True))


def get_texts_without_suggestion():
    digests = set(Suggestion.objects.values_list("digest", flat=True))
    return {response.text for response in Response.objects.all() if response.digest not in digests}


def fail_on(predictor, error, text=None):
    """Make `predictor` raise `error` on the answer `text`, or on every answer."""

    def find(pairs, original_find=predictor.predict):
        if any(text in (None, pair.answer) for pair in pairs):
            raise error
        return original_find(pairs)

    predictor.predict = find


@pytest.fixture(autouse=True)
def submitted(quiz, learner, classmate):
    Worker.objects.create(name="marker", queue="marking", beat_at=timezone.now())
    learner.answer(quiz, WRONG[0], PARTLY[1])
    classmate.answer(quiz, *PERFECT)


@pytest.mark.parametrize(
    "error", [MemoryError(), TORCH_MEMORY_ERROR, OSError("No such file"), ValueError("Bad header")]
)
def test_premark_engine_fails_on_everything_fails_job_and_can_be_retried(quiz, tutor, predictor, error):
    fail_on(predictor, error)
    run_waiting_jobs(1)
    assert "is being tried again" in tutor.get("assessment", quiz).text
    run_waiting_jobs(MOST_CRASHES)
    job = Job.objects.get(task="grading.premark")
    assert (job.state, get_states()) == ("failed", {"waiting"})
    assert "Pre-marking failed" in tutor.get("assessment", quiz).text
    assert "Pre-marking failed" in tutor.open("/").text

    del predictor.predict
    retry(job)
    run_waiting_jobs(1)
    assert (get_states(), get_texts_without_suggestion()) == ({"review"}, set())


@pytest.mark.parametrize("failure_count", range(1, MOST_CRASHES))
def test_premark_transient_memory_error_skips_no_answer(predictor, failure_count):
    fail_on(predictor, TORCH_MEMORY_ERROR, WRONG[0])
    run_waiting_jobs(failure_count)
    del predictor.predict
    run_waiting_jobs(1)
    assert (get_states(), get_texts_without_suggestion()) == ({"review"}, set())


def test_premark_one_answer_always_out_of_memory_skips_only_that_answer(predictor):
    fail_on(predictor, MemoryError(), WRONG[0])
    run_waiting_jobs(MOST_CRASHES)
    assert (get_states(), get_texts_without_suggestion()) == ({"review"}, {WRONG[0]})


def test_premark_model_for_one_answer_fails_to_load_fails_job(predictor):
    fail_on(predictor, ModelLoadError("The multilingual model could not be loaded."), WRONG[0])
    run_waiting_jobs(MOST_CRASHES)
    assert Job.objects.get(task="grading.premark").state == "failed"
    assert Response.objects.get(text=WRONG[0]).state == "waiting"


def test_premark_worker_killed_by_every_answer_fails_job(predictor, monkeypatch):
    monkeypatch.setattr("tutormark.jobs.sweeping.send", Mock())
    fail_on(predictor, Death())
    work_through_deaths()
    assert (Job.objects.get(task="grading.premark").state, get_states()) == ("failed", {"waiting"})


def test_predictor_damaged_model_raises_model_load_error(tmp_path, monkeypatch):
    monkeypatch.setattr("grading.engine.predictor.model_folder", lambda *_: tmp_path)
    (adapter_path := tmp_path / "adapter.safetensors").write_bytes(b"damaged")
    predictor = ConceptPredictor(adapter_paths=dict.fromkeys(MODELS, adapter_path))
    with pytest.raises(ModelLoadError, match="could not be loaded"):
        predictor.predict([Pair("Why?", "It is warm", "It is warm.")])
