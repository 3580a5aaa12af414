"""One try at one delivery."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import httpx2
from django.utils import timezone
from standardwebhooks import Webhook as Signer
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from tutormark.webhooks.addresses import Address, Unreachable, allowed_addresses, parse
from tutormark.webhooks.models import Delivery

SECONDS_ALLOWED = 15
SECONDS_TO_CONNECT = 5
MAX_RETRY_AFTER_SECONDS = 24 * 60 * 60


@dataclass(frozen=True)
class Reply:
    status: int
    # Zero unless the reply has a valid Retry-After header.
    retry_after: timedelta


def post(delivery: Delivery) -> Reply:
    """The reply's body is never read, and a redirect is not followed."""
    url, now = parse(delivery.webhook.url), timezone.now()
    headers = {
        "host": url.netloc.decode(),
        "content-type": "application/json",
        "user-agent": "tutormark",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(delivery.webhook.secret).sign(delivery.message_id, now, delivery.body),
    }
    # The client's own timeouts start again with each byte, so a slow receiver could hold the worker for ever.
    exchange = asyncio.wait_for(_exchange(url, allowed_addresses(url), headers, delivery.body), SECONDS_ALLOWED)
    try:
        return asyncio.run(exchange)
    except TimeoutError:
        raise Unreachable(f"No reply came within {SECONDS_ALLOWED} seconds.") from None
    except httpx2.HTTPError:
        raise Unreachable("The connection ended without an HTTP reply.") from None


async def _exchange(url: httpx2.URL, addresses: Sequence[Address], headers: dict[str, str], body: str) -> Reply:
    # A proxy from the environment would connect where it chose.
    transport = httpx2.AsyncHTTPTransport()
    async with httpx2.AsyncClient(
        transport=transport, timeout=httpx2.Timeout(None, connect=SECONDS_TO_CONNECT)
    ) as client:
        for address in addresses:
            pinned, name = url.copy_with(host=str(address)), {"sni_hostname": url.raw_host.decode()}
            try:
                async with client.stream("POST", pinned, headers=headers, content=body, extensions=name) as reply:
                    return Reply(reply.status_code, parse_retry_after(reply.headers.get("retry-after", "0")))
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                reason = str(error) or "It timed out"
    raise Unreachable(f"No connection could be made. {reason}")


def parse_retry_after(header: str) -> timedelta:
    """Return the delay that `header` gives in seconds or as an HTTP date, up to MAX_RETRY_AFTER_SECONDS."""
    try:
        return timedelta(seconds=Retry(retry_after_max=MAX_RETRY_AFTER_SECONDS).parse_retry_after(header))
    except (InvalidHeader, ValueError, OverflowError):
        return timedelta()
