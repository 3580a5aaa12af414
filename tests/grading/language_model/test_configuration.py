import pytest

from grading.check_ups import llm
from tutormark.hosting import variables
from tutormark.hosting.check_ups import Problem


@pytest.mark.parametrize(
    ("url", "is_valid"),
    [
        ("http://127.0.0.1:8080/v1/", True),
        ("127.0.0.1:8080", False),
        ("http://me:secret@127.0.0.1/v1", False),
        ("http://127.0.0.1/v1?key=secret", False),
        ("http://127.0.0.1/v1/chat/completions", False),
        ("http://127.0.0.1/v1\n", False),
    ],
)
def test_url_variable_accepts_only_base_url(monkeypatch, url, is_valid):
    monkeypatch.setenv("TUTORMARK_LLM_MODEL", "tiny")
    monkeypatch.setenv("TUTORMARK_LLM_URL", url)
    assert (list(variables.mistakes()) == []) == is_valid


def test_doctor_reports_endpoint_status(endpoint, chat_server):
    chat_server.create_reply = lambda **data: {"concepts": ["It needs fuel"]}
    assert llm() == f"tiny at {chat_server.host} answers."
    chat_server.status = 401
    with pytest.raises(Problem, match="HTTP 401"):
        llm()
