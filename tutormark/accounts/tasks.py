"""Sending queued e-mail. A letter is deleted only when the SMTP server accepts it."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import Min
from django.utils import timezone
from django.utils.translation import gettext as _

from tutormark.accounts import smtp_errors
from tutormark.accounts.models import Letter
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import RETRY_DELAY, Postponed, Run

log = logging.getLogger(__name__)

BATCH_SIZE = 100
# By the letter's failure count. The last delay repeats.
RETRY_DELAYS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 2 * 60, 8 * 60, 24 * 60)]
# Providers lock an account that keeps sending a wrong password.
CONFIGURATION_RETRY_DELAY = timedelta(minutes=5)
# Carries `Letter.references` into saved e-mail files, where erasure reads it.
REFERENCES_HEADER = "X-Tutormark-References"


@task("accounts.send_letters", Queue.GENERAL)
def send_letters(run: Run) -> None:
    # Two workers would each send the same letters.
    run.wait_for_twin()
    if letters := list(Letter.objects.filter(due_at__lte=timezone.now()).order_by("failure_count", "pk")[:BATCH_SIZE]):
        try:
            with mail.get_connection() as connection:
                _send_batch(letters, connection, run)
        except OSError as error:
            cause = smtp_errors.describe_server_error(error)
            log.warning("%s", cause)
            delay = CONFIGURATION_RETRY_DELAY if smtp_errors.is_configuration_error(error) else RETRY_DELAY
            outcome = _("E-mail is kept, and tried again.")
            raise Postponed(f"{cause} {outcome}", delay) from error
    if next_due_at := Letter.objects.aggregate(first=Min("due_at"))["first"]:
        if (delay := next_due_at - timezone.now()) > timedelta():
            # Every tutor can read this message, so it quotes no reply, which may name a recipient.
            message = _(
                "The mail server refused some e-mail, which is kept and tried again. "
                "An administrator sees why under Background jobs."
            )
            raise Postponed(message, delay)
        send_letters.schedule(timezone.now())


@task("accounts.retry_at_start", Queue.GENERAL, at_start=True)
def retry_at_start(run: Run) -> None:
    """Retry without delay, since the mail settings may have been corrected."""
    retry_letters()


@transaction.atomic
def retry_letters() -> None:
    """Make every queued letter due now."""
    now = timezone.now()
    if Letter.objects.update(due_at=now):
        send_letters.schedule(now)


def _send_batch(letters: Sequence[Letter], connection: BaseEmailBackend, run: Run) -> None:
    """Send each letter, and record each refusal. Raise `OSError` if `connection` can send no more."""
    for letter in letters:
        run.check()
        headers = {REFERENCES_HEADER: " ".join(letter.references)} if letter.references else {}
        message = mail.EmailMessage(letter.subject, letter.body, to=[letter.to], headers=headers, connection=connection)
        try:
            message.send()
        except smtp_errors.MESSAGE_ERRORS as error:
            _record_failure(letter, error)
        except OSError as error:
            # A server may disconnect because of this letter, which must then not lead the next batch.
            if not smtp_errors.is_configuration_error(error):
                _record_failure(letter, error)
            raise
        else:
            letter.delete()


def _record_failure(letter: Letter, error: Exception) -> None:
    reply, now = smtp_errors.format_reply(error), timezone.now()
    log.warning("The e-mail to %r was not sent, and is kept: %s", letter.to, reply)
    delay = RETRY_DELAYS[min(letter.failure_count, len(RETRY_DELAYS) - 1)]
    Letter.objects.filter(pk=letter.pk).update(
        error=reply,
        failure_count=letter.failure_count + 1,
        tried_at=now,
        due_at=None if smtp_errors.is_invalid_recipient(error) else now + delay,
    )
