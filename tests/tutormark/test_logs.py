import io
import logging

import pytest
from django.contrib.auth.tokens import default_token_generator

from tests.visitor import url
from tutormark.courses import people, result_links
from tutormark.logs import DiscreetFormatter

ANSWER = "My uncle boils sea water on Sundays."


@pytest.fixture
def logged():
    """Call it for what the site's own handler has written."""
    [handler] = [each for each in logging.getLogger().handlers if isinstance(each.formatter, DiscreetFormatter)]
    before = handler.setStream(stream := io.StringIO())
    yield stream.getvalue
    handler.setStream(before)


def test_an_answer_that_the_engine_chokes_on_is_not_quoted(quiz, learner, predictor, work, logged, monkeypatch):
    def choke(pairs, find=predictor.predict):
        if pairs[0].answer != ANSWER:
            return find(pairs)
        try:
            float(pairs[0].answer)
        except ValueError as error:
            raise KeyError(pairs[0].answer) from error

    monkeypatch.setattr(predictor, "predict", choke)
    learner.answer(quiz, ANSWER, ANSWER)
    work()
    assert all(words in logged() for words in ("in choke", "ValueError", "KeyError"))
    assert "uncle" not in logged()


def test_a_page_that_crashes_logs_no_token(course, learner, logged, monkeypatch):
    token = course.invitations.create(role="tutor").token
    monkeypatch.setattr(people, "accept", lambda invitation, user: {}[invitation.token])
    learner.client.raise_request_exception = False
    assert learner.client.post(url("join", token)).status_code == 500
    assert "Internal Server Error: /join/[hidden]/" in logged()
    assert token not in logged()


def test_addresses_lose_their_tokens_and_passwords(attempt, learner, logged):
    secrets = [result_links.path_to(attempt).split("/")[2], default_token_generator.make_token(learner.user)]
    log = logging.getLogger("celery")
    log.error("Serving /results/%s/ and /accounts/reset/MQ/%s/", *secrets)
    log.error("No broker", exc_info=OSError("redis://:hunter2@queue/0 or https://crm.example.org/in?key=opensesame"))
    assert "OSError: redis://[hidden]@queue/0 or https://crm.example.org/in?[hidden]" in logged()
    assert not [each for each in secrets if each[-20:] in logged()]


def test_a_failed_sign_in_logs_nothing(learner, stranger, logged, settings):
    settings.AXES_FAILURE_LIMIT = 1
    assert "Too many tries" in stranger.post("login", username="tide-pool-lantern", password="oops").text
    assert logged() == ""
