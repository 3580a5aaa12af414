import time
from datetime import timedelta

import pytest
from django.utils.http import http_date
from hypothesis import example, given
from hypothesis import strategies as st

from tutormark.webhooks import posting, sending


@pytest.mark.parametrize("format_header", [str, lambda seconds: http_date(time.time() + seconds)])
def test_deliver_retry_after_delays_every_message(tutor, webhook, receiver, work, wait, format_header):
    receiver.statuses, receiver.retry_after = [429], format_header(3600)
    for _ in range(2):
        tutor.post("webhook-ping", webhook)
    work()
    sending.send([webhook], "ping", [{}])
    work()
    wait(50)
    work()
    assert len(receiver.requests) == 1
    wait(11)
    work()
    assert list(webhook.deliveries.values_list("state", flat=True)) == ["sent"] * 3


def test_try_again_now_overrides_retry_after(tutor, webhook, receiver, work):
    receiver.statuses, receiver.retry_after = [503], "3600"
    for route in ("webhook-ping", "webhook-retry"):
        tutor.post(route, webhook)
        work()
    assert webhook.deliveries.get().state == "sent"


@given(st.text() | st.integers().map(str))
@example("9" * 5000)
@example("Fri, 31 Dec 99999999999 23:59:59 GMT")
def test_parse_retry_after_any_header_is_within_one_day(header):
    assert timedelta() <= posting.parse_retry_after(header) <= timedelta(days=1)
