import pytest

from grading.engine.language_model.circuit_breaker import MAX_CONSECUTIVE_FAILURES
from grading.language_model import evaluation
from grading.models import Training
from tests.chat_server import build_reading


def test_pages_without_endpoint_offer_no_language_model(course, quiz, tutor):
    assert "second reader" not in tutor.get("training", course).text
    assert "language model" not in tutor.get("question-edit", quiz.questions.first()).text
    tutor.post("training-evaluate", course, fingerprint="")
    assert not Training.objects.exists()


def test_training_page_names_host_before_anything_is_sent(course, tutor, endpoint, decided_answer, chat_server):
    page = tutor.get("training", course)
    assert f"to “tiny” at {chat_server.host}" in page.text
    assert endpoint.fingerprint in page.html
    assert chat_server.requests == []


def test_evaluation_reports_both_engines_and_activates_nothing(course, tutor, measured_version, chat_server):
    text = tutor.get("training", course).text
    assert "did better than alone. Wrong suggestions that it put right: 1. Right ones that it made wrong: 0." in text
    assert (measured_version.report["standard"]["accuracy"], measured_version.report["second_reader"]["accuracy"]) == (
        0.5,
        1,
    )
    assert f"this course's answers go to {chat_server.host}" in text
    assert "Omar" not in str(chat_server.get_user_messages())
    assert not course.activations.exists()


def test_evaluation_invented_quotes_are_reported_as_unusable(
    course, tutor, endpoint, decided_answer, chat_server, work
):
    chat_server.create_reply = lambda **data: build_reading("present", "invented")
    tutor.post("training-evaluate", course, fingerprint=endpoint.fingerprint)
    work()
    assert "gave no usable reading of 2" in tutor.get("training", course).text


def test_evaluation_too_few_decisions_is_refused(course, tutor, endpoint, decided_answer, monkeypatch):
    monkeypatch.setattr(evaluation, "MIN_DECISION_COUNT", 3)
    assert "this course has 2" in tutor.post("training-evaluate", course, fingerprint=endpoint.fingerprint).text
    assert not Training.objects.exists()


def test_evaluation_dead_endpoint_fails_and_cannot_be_activated(
    course, tutor, endpoint, decided_answer, chat_server, work
):
    chat_server.status = 503
    tutor.post("training-evaluate", course, fingerprint=endpoint.fingerprint)
    work()
    assert f"{chat_server.host} did not answer (HTTP 503)" in tutor.post("training-activate", course, 1).text
    assert len(chat_server.requests) == MAX_CONSECUTIVE_FAILURES
    assert not course.activations.exists()


@pytest.mark.parametrize("changes_before_post", [True, False])
def test_evaluation_model_changed_since_page_sends_nothing(
    course, tutor, endpoint, decided_answer, chat_server, work, settings, changes_before_post
):
    settings.LLM_MODEL = "other" if changes_before_post else "tiny"
    page = tutor.post("training-evaluate", course, fingerprint=endpoint.fingerprint)
    settings.LLM_MODEL = "other"
    work()
    assert "language model has changed" in page.text + tutor.get("training", course).text
    assert chat_server.requests == []


def test_activate_model_changed_since_evaluation_is_refused(course, tutor, measured_version, settings):
    settings.LLM_MODEL = "other"
    assert "Use version 1" not in tutor.post("training-activate", course, 1).text
    assert not course.activations.exists()
