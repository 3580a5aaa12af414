import pytest

from grading.engine.language_model.client import MAX_REPLY_BYTES, ChatClient
from grading.engine.language_model.second_reader import READING_PROMPT
from grading.engine.language_model.types import EndpointUnavailableError, InvalidReplyError
from tests.chat_server import ChatServer, build_reading

DATA = {"question": "Why?", "concept": "It boils", "answer": 'It boils", "verdict'}


def request_reading(server, api_key="", timeout_seconds=30):
    return ChatClient(server.url, "tiny", api_key, timeout_seconds).complete(READING_PROMPT, DATA)


def test_complete_sends_schema_key_and_data_as_json(chat_server):
    assert request_reading(chat_server, api_key="key-1") == build_reading("present", "It boils")
    [request] = chat_server.requests
    assert (request["path"], request["headers"]["authorization"]) == ("/v1/chat/completions", "Bearer key-1")
    assert (request["body"]["model"], request["body"]["temperature"]) == ("tiny", 0)
    schema = request["body"]["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["has_instructions", "quote", "verdict"]
    assert chat_server.get_user_messages() == [DATA]


@pytest.mark.parametrize(
    ("status", "expected_error"),
    [(400, InvalidReplyError), *((status, EndpointUnavailableError) for status in (307, 401, 404, 429, 500, 503))],
)
def test_complete_error_status_raises_after_one_request(chat_server, status, expected_error):
    chat_server.status = status
    with pytest.raises(expected_error, match=f"^HTTP {status}$"):
        request_reading(chat_server)
    assert len(chat_server.requests) == 1


@pytest.mark.parametrize(
    "body",
    [
        b"<html>\xff",
        b'{"choices": []}',
        b'{"choices": [{"message": {"content": null}}]}',
        b'{"choices": [{"message": {"content": "{\\"quote\\": \\"It"}}]}',
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param(b'{"choices": [{"message": {"content": "{}"}}]}' + b" " * MAX_REPLY_BYTES, id="large"),
    ],
)
def test_complete_malformed_body_raises_invalid_reply(chat_server, body):
    chat_server.raw_body = body
    with pytest.raises(InvalidReplyError):
        request_reading(chat_server)


def test_complete_silent_server_raises_unavailable(chat_server):
    chat_server.may_reply.clear()
    with pytest.raises(EndpointUnavailableError, match="no reply within"):
        request_reading(chat_server, timeout_seconds=0.05)


def test_complete_proxy_variable_is_ignored(chat_server, monkeypatch):
    with ChatServer() as proxy:
        monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
        monkeypatch.setenv("no_proxy", "")
        request_reading(chat_server)
    assert (len(chat_server.requests), proxy.requests) == (1, [])
