import re

import pytest

from grading.models import RubricDraft
from tests.quiz import SALT, SALT_CONCEPTS


@pytest.fixture
def request_draft(quiz, tutor, endpoint):
    def post_form(**changes):
        fields = tutor.get("question-edit", quiz.questions.first()).fields | {"fingerprint": endpoint.fingerprint}
        return tutor.post("model-draft-create", quiz, **fields | changes)

    return post_form


@pytest.fixture
def get_draft_page(quiz, tutor, work):
    def run_jobs_and_poll(visitor=tutor):
        work()
        return visitor.get("model-draft", quiz, RubricDraft.objects.get())

    return run_jobs_and_poll


def test_editor_names_host(quiz, tutor, endpoint, chat_server):
    assert f"to “tiny” at {chat_server.host}" in tutor.get("question-edit", quiz.questions.first()).text


def test_draft_comes_from_worker_and_saves_no_concept(
    request_draft, get_draft_page, quiz, learner, colleague, chat_server
):
    concepts = ["the water evaporates", "It is <b>warm", "It is <b>warm", "", 7, "x" * 400, "Salt\x00 stays\ud800"]
    chat_server.create_reply = lambda **data: {"concepts": concepts}
    request_draft(model_answer="Superseded")
    assert "hx-get" in request_draft(model_answer="Warm it. (By Lena Roth)").html
    assert chat_server.requests == []
    assert re.findall('data-words="(.*?)"', get_draft_page().html) == ["It is &lt;b&gt;warm", "Salt stays"]
    assert chat_server.get_user_messages() == [{"question": SALT, "model_answer": "Warm it. (By [name])"}]
    assert "data-words" not in get_draft_page(colleague).html
    assert [concept.text for concept in quiz.questions.first().concepts.all()] == list(SALT_CONCEPTS)


@pytest.mark.parametrize(
    ("changes", "expected"), [({"model_answer": " "}, "Paste a model answer"), ({"fingerprint": "old"}, "has changed")]
)
def test_draft_invalid_request_queues_nothing(request_draft, changes, expected):
    assert expected in request_draft(**changes).text
    assert not RubricDraft.objects.exists()


@pytest.mark.parametrize(("status", "expected"), [(200, "no usable draft"), (401, "did not answer (HTTP 401)")])
def test_draft_failed_request_says_why(request_draft, get_draft_page, chat_server, status, expected):
    chat_server.status, chat_server.create_reply = status, lambda **data: {"concepts": "none"}
    request_draft()
    assert expected in get_draft_page().text


def test_draft_model_changed_while_queued_sends_nothing(request_draft, get_draft_page, chat_server, settings):
    request_draft()
    settings.LLM_MODEL = "other"
    assert "has changed" in get_draft_page().text
    assert chat_server.requests == []
