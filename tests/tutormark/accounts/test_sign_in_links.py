"""Getting into an account that someone else's wrong passwords have locked."""

import re

import pytest

from tests.program import Program
from tests.visitor import Visitor
from tutormark.accounts.models import User

PASSWORD = "tide-pool-lantern"


@pytest.fixture
def lockout_page(learner, stranger, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        Visitor().post("login", username=learner.user.email, password="guess")
    page = stranger.post("login", username=learner.user.email, password=PASSWORD)
    assert page.status == 429
    return page


@pytest.fixture
def link(learner, stranger, mailed_link):
    stranger.post("sign-in-link-request", email="Lena@example.org")
    return mailed_link(learner.user.email)


def test_sign_in_link_during_lockout_signs_in_once_and_keeps_credentials(lockout_page, learner, stranger, mailed_link):
    api_client = Program(learner)
    request_path = re.search(r'href="([^"]+)">Sign in now by an e-mailed link', lockout_page.html)[1]
    stranger.send(stranger.open(request_path), email=learner.user.email)
    link = mailed_link(learner.user.email)
    assert stranger.send(stranger.open(link)).path == "/"
    assert Visitor().open(link).status == 404
    assert learner.get("home").path == "/"
    api_client.get("courses", status=200)


def test_password_reset_during_lockout_ends_it(lockout_page, learner, stranger, mailed_link):
    stranger.post("password_reset", email=learner.user.email)
    stranger.send(stranger.open(mailed_link(learner.user.email)), new_password1=PASSWORD, new_password2=PASSWORD)
    assert stranger.post("login", username=learner.user.email, password=PASSWORD).path == "/"


def test_sign_in_link_get_does_not_sign_in(link, stranger):
    assert "Sign in as Lena Roth" in stranger.open(link).text
    assert stranger.get("home").path == "/accounts/login/"


def test_sign_in_link_expired_is_refused(link, stranger, monkeypatch):
    monkeypatch.setattr("tutormark.accounts.sign_in_links.MAX_AGE", -1)
    assert stranger.client.post(link).status_code == 404


def test_request_link_reveals_no_account_and_is_throttled(learner, stranger, work, mailoutbox):
    User.objects.create_user("lti-1", "ben@example.org")
    emails = [learner.user.email, learner.user.email, "nobody@example.org", "ben@example.org"]
    assert len({stranger.post("sign-in-link-request", email=email).text for email in emails}) == 1
    work()
    assert [message.to for message in mailoutbox] == [[learner.user.email]]
