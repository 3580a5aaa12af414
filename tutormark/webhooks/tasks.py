"""Working through a webhook's deliveries, and trying again with growing gaps."""

import time
from datetime import datetime, timedelta
from http import HTTPStatus

from django.conf import settings
from django.db import transaction
from django.db.models import Min
from django.utils import timezone, translation

from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run
from tutormark.webhooks.models import Delivery, Webhook

GAPS = [timedelta(seconds=5), *(timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 300, 600, 840, 1200, 1440))]
# The same worker sends e-mail and other webhooks, so a long list takes turns, and a dead receiver gets a rest.
SECONDS_A_TURN = 3
REST = timedelta(seconds=30)


@task("webhooks.deliver", Queue.GENERAL)
def deliver(run: Run, webhook_id: int) -> None:
    # Two workers would each post the same messages.
    run.wait_for_twin()
    deliveries = Delivery.objects.filter(webhook=webhook_id)
    due = deliveries.select_related("webhook__owner").order_by("due_at", "pk")
    turn_ends, rest = time.monotonic() + SECONDS_A_TURN, timedelta()
    while not rest and time.monotonic() < turn_ends and (delivery := due.filter(due_at__lte=timezone.now()).first()):
        if why := delivery.webhook.why_stopped:
            deliveries.exclude(due_at=None).update(state=Delivery.State.FAILED, due_at=None, outcome=why)
        elif (paused_until := delivery.webhook.paused_until) and paused_until > timezone.now():
            _pause_webhook(delivery.webhook, paused_until)
        elif not _try(delivery):
            rest = REST
        run.checkpoint()
    if next_due := deliveries.aggregate(first=Min("due_at"))["first"]:
        deliver.schedule(max(next_due, timezone.now() + rest), webhook_id=webhook_id)


def _try(delivery: Delivery) -> bool:
    """Whether the receiver replied at all."""
    # The HTTP client is slow to import, and every command imports this module.
    from tutormark.webhooks import addresses, posting

    try:
        # The API gives the outcome too.
        with translation.override(settings.LANGUAGE_CODE):
            reply = posting.post(delivery)
    except addresses.Unreachable as reason:
        _record(delivery, Delivery.State.PENDING, str(reason))
        return False
    status = reply.status
    if 200 <= status < 300:
        _record(delivery, Delivery.State.SENT, f"HTTP {status}")
    elif status == HTTPStatus.GONE:
        with transaction.atomic():
            Webhook.objects.filter(pk=delivery.webhook_id).update(is_gone=True)
            _record(delivery, Delivery.State.FAILED, f"HTTP {status}")
    else:
        note = ". Redirects are not followed." if 300 <= status < 400 else ""
        _record(delivery, Delivery.State.PENDING, f"HTTP {status}{note}")
        if reply.retry_after:
            _pause_webhook(delivery.webhook, timezone.now() + reply.retry_after)
    return True


@transaction.atomic
def _pause_webhook(webhook: Webhook, paused_until: datetime) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(paused_until=paused_until)
    webhook.deliveries.filter(due_at__lt=paused_until).update(due_at=paused_until)


def _record(delivery: Delivery, state: Delivery.State, outcome: str) -> None:
    due_at: datetime | None = None
    if state == Delivery.State.PENDING:
        if delivery.tries < len(GAPS):
            due_at = timezone.now() + GAPS[delivery.tries]
        else:
            state = Delivery.State.FAILED
    Delivery.objects.filter(pk=delivery.pk).update(
        state=state, outcome=outcome, tries=delivery.tries + 1, due_at=due_at
    )
