"""Putting messages in the queue."""

import json
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tutormark.courses.refusal import Refused
from tutormark.webhooks.models import Delivery, Webhook
from tutormark.webhooks.tasks import deliver


@transaction.atomic
def send(webhooks: Sequence[Webhook], type: str, events: Sequence[Mapping]) -> None:
    """A message to each webhook for each event's data, in which any decimal is written as a number."""
    now = timezone.now()
    bodies = [json.dumps({"type": type, "timestamp": now.isoformat(), "data": data}, default=float) for data in events]
    for webhook in webhooks:
        Delivery.objects.bulk_create(Delivery(webhook=webhook, type=type, body=body) for body in bodies)
        deliver.schedule(now, webhook_id=webhook.pk)


@transaction.atomic
def ping(webhook: Webhook) -> None:
    _revive(webhook)
    send([webhook], "ping", [{"course": webhook.course_id}])


@transaction.atomic
def send_again(webhook: Webhook) -> int:
    """Try every pending or failed message now, and say how many there are."""
    _revive(webhook)
    now = timezone.now()
    deliver.schedule(now, webhook_id=webhook.pk)
    unsent = webhook.deliveries.exclude(state=Delivery.State.SENT)
    return unsent.update(state=Delivery.State.PENDING, tries=0, due_at=now)


def _revive(webhook: Webhook) -> None:
    if webhook.has_lost_its_owner:
        raise Refused(
            _("%(why_stopped)s Remove it, and add the address again if it is still wanted.")
            % {"why_stopped": webhook.why_stopped}
        )
    Webhook.objects.filter(pk=webhook.pk).update(is_gone=False, paused_until=None)
