import re

from tests.visitor import url
from tutormark.accounts.models import ApiToken

TOKEN = re.compile(r'id="token"[^>]*>(\w+)')


def test_create_token_redirects_and_reload_creates_no_other(tutor):
    assert tutor.client.post(url("tokens"), {"name": "Simulator"}).status_code == 302
    token = TOKEN.search(tutor.get("tokens").html)[1]
    assert token not in tutor.get("tokens").html
    assert ApiToken.objects.count() == 1
    assert tutor.client.get(url("api:courses"), headers={"Authorization": f"Bearer {token}"}).status_code == 200


def test_create_token_form_sent_twice_creates_one(tutor, colleague):
    tutor.post("tokens", name="Simulator")
    assert "You have a token of this name" in tutor.post("tokens", name="Simulator").text
    assert TOKEN.search(colleague.post("tokens", name="Simulator").html)
    assert ApiToken.objects.count() == 2


def test_new_token_is_not_shown_to_next_user_of_browser(tutor, learner):
    tutor.client.post(url("tokens"), {"name": "Simulator"})
    tutor.client.force_login(learner.user, "django.contrib.auth.backends.ModelBackend")
    assert not TOKEN.search(tutor.get("tokens").html)
