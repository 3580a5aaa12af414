import pytest

from grading.language_model import evaluation
from grading.language_model.endpoint import get_endpoint


@pytest.fixture
def endpoint(chat_server, settings, monkeypatch):
    """The configured mock. It knows a paraphrase that `FakePredictor` misses."""
    settings.LLM_URL, settings.LLM_MODEL = chat_server.url, "tiny"
    monkeypatch.setattr(evaluation, "MIN_DECISION_COUNT", 2)
    chat_server.paraphrases = {"The water evaporates": "dries up"}
    return get_endpoint()


@pytest.fixture
def decided_answer(quiz, tutor, classmate, work):
    response = classmate.answer(quiz, "Omar says that the sea dries up.").responses.get(question__number=1)
    work()
    tutor.decide(response, [1])
    return response


@pytest.fixture
def measured_version(course, tutor, endpoint, decided_answer, work):
    tutor.post("training-evaluate", course, fingerprint=endpoint.fingerprint)
    work()
    return course.trainings.get()


@pytest.fixture
def active_version(course, tutor, measured_version, chat_server, work):
    tutor.post("training-activate", course, measured_version.number)
    work()
    chat_server.requests.clear()
    return measured_version
