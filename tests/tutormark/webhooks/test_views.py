import pytest

from tutormark.courses.refusal import Refused
from tutormark.webhooks.forms import WebhookForm


def test_secret_is_shown_once_and_to_no_other_tutor(course, tutor, colleague, program, receiver):
    page = tutor.post("webhooks", course, url=receiver.url)
    webhook = course.webhooks.get()
    assert webhook.secret in page.text
    for visitor in (tutor, colleague):
        assert webhook.secret not in visitor.get("webhook", webhook).html
    assert "whsec_" not in str([program.get("webhook", webhook), program.get("webhooks", course)])


def test_api_create_webhook_returns_secret(course, program, receiver):
    body = program.post("webhooks", course, url=receiver.url, status=201)
    assert body["secret"] == course.webhooks.get().secret


def test_replace_secret_by_owner_signs_with_new_one(tutor, webhook, receiver, work):
    old_secret, page = webhook.secret, tutor.post("webhook-secret", webhook)
    webhook.refresh_from_db()
    assert webhook.secret != old_secret
    assert webhook.secret in page.text
    tutor.post("webhook-ping", webhook)
    work()
    assert len(receiver.messages(webhook, "ping")) == 1


def test_replace_secret_by_other_tutor_is_refused(course, colleague, webhook):
    page = colleague.post("webhook-secret", webhook)
    assert "Only Tess Ward" in page.text
    assert "whsec_" not in page.html
    assert course.webhooks.get().secret == webhook.secret


def test_webhook_form_validated_twice_at_once_saves_one(course, tutor, receiver):
    forms = [WebhookForm(tutor.member, {"url": receiver.url}) for _ in range(2)]
    assert all(form.is_valid() for form in forms)
    forms[0].save()
    with pytest.raises(Refused):
        forms[1].save()
    assert course.webhooks.count() == 1
