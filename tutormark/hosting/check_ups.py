"""What `tutormark doctor` looks at. Another app adds to it from a `check_ups.py` of its own."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.core import mail
from django.core.management.base import CommandError
from django.db import DatabaseError, connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from tutormark.accounts import smtp_errors
from tutormark.accounts.models import Letter
from tutormark.accounts.tasks import send_letters
from tutormark.hosting import schema
from tutormark.jobs.health import find_stalled_queues
from tutormark.jobs.models import Job, Queue, Worker

# Room for a fine-tuned model, and for a backup of it.
LEAST_FREE_BYTES = 2 * 1024**3

# By name. Each says what it found, or raises with what to do.
CHECK_UPS: dict[str, Callable[[], str]] = {}


class Problem(CommandError):
    """Part of the site can't work."""


class Advice(Exception):
    """The site works, but not as its people may expect."""


def check_up(function: Callable[[], str]) -> Callable[[], str]:
    CHECK_UPS[function.__name__] = function
    return function


def database_problem(error: Exception) -> str:
    cause = str(error).strip().partition("\n")[0].rstrip(".")
    if connection.vendor == "sqlite":
        return (
            f"The database {connection.settings_dict['NAME']} can't be used: {cause}. "
            "Check the disk's free space and the file's owner. "
            "If the file is damaged, move it away and run `tutormark restore`."
        )
    return f"The database can't be used: {cause}. Check that PostgreSQL is running, and that DATABASE_URL is right."


def up_to_date() -> None:
    schema.refuse_later(applied := schema.applied())
    if not applied:
        raise Problem("The database holds no site yet. `tutormark serve` or `tutormark migrate` makes one.")
    if schema.pending():
        raise Problem("The database is from an earlier version. `tutormark serve` or `tutormark migrate` updates it.")


@check_up
def database() -> str:
    try:
        up_to_date()
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise DatabaseError("it is damaged")
    except DatabaseError as error:
        raise Problem(database_problem(error)) from None
    return f"{connection.display_name} answers, and is up to date."


@check_up
def broker() -> str:
    from tutormark.celery import app

    try:
        with app.connection_for_write(connect_timeout=5) as link:
            link.ensure_connection(max_retries=0).default_channel.queue_declare(Queue.GENERAL.value)
    except Exception as error:  # Each transport raises its own library's errors.
        cause = str(error).partition("\n")[0].rstrip(".")
        advice = (
            "Stop the site and delete broker.sqlite3 from the data folder, which loses nothing"
            if settings.BROKER_IS_SQL
            else "Check that Redis is running, and that BROKER_URL is right"
        )
        raise Problem(f"The broker can't be used: {cause}. {advice}.") from None
    return "The built-in one answers." if settings.BROKER_IS_SQL else "It answers."


@check_up
def workers() -> str:
    try:
        up_to_date()
    except (DatabaseError, CommandError):
        raise Advice("They can't be checked until the database is in order.") from None
    alive = list(Worker.objects.alive().values_list("queue", flat=True))
    waiting = Job.objects.filter(state=Job.State.WAITING, due_at__lte=timezone.now()).count()
    if not alive:
        raise Problem(f"None is running. Start the site with `tutormark serve`. Jobs waiting: {waiting}.")
    if idle := [queue for queue in Queue.values if queue not in alive]:
        commands = " and ".join(f"`tutormark worker --queue={queue}`" for queue in idle)
        raise Problem(f"No worker takes the {' or '.join(idle)} jobs. Start {commands}.")
    if stalled_queues := find_stalled_queues():
        advice = "Check the broker and the machine's load, then restart the site."
        raise Problem(f"The {' and '.join(stalled_queues)} jobs make no progress. {advice}")
    if failed := Job.objects.filter(state=Job.State.FAILED).count():
        raise Advice(f"{len(alive)} are running. Jobs failed: {failed}. The administrator's Jobs page can retry them.")
    return f"{len(alive)} are running. Jobs waiting: {waiting}."


@check_up
def email() -> str:
    if settings.MAIL_GOES_TO_FILES:
        raise Advice(f"It is not sent, but saved in {settings.EMAIL_FILE_PATH}. Set EMAIL_URL to send it.")
    server = mail.get_connection()
    try:
        server.open()
    except OSError as error:
        raise Problem(f"{smtp_errors.describe_server_error(error)} E-mail is kept meanwhile.") from None
    finally:
        with suppress(OSError):
            server.close()
    # The database's own check-up reports its errors.
    with suppress(DatabaseError):
        _check_unsent_email()
    if "@localhost" in settings.DEFAULT_FROM_EMAIL:
        raise Advice("The mail server answers, but most refuse the default sender. Set EMAIL_FROM.")
    return "The mail server answers. `tutormark sendtestemail ADDRESS` tries a message."


def _check_unsent_email() -> None:
    """Raise for refusals that only sending reveals, since the server accepts the connection."""
    failed = Letter.objects.failed().order_by("tried_at")
    advice = "They are kept. The administrator's Background jobs page lists them."
    if letter := failed.exclude(due_at=None).last():
        raise Problem(f"E-mails refused: {failed.count()}, the latest with “{letter.error}”. {advice}")
    if job := Job.objects.filter(task=send_letters.name, state=Job.State.WAITING).exclude(message="").last():
        raise Problem(job.message)
    if letter := failed.last():
        raise Advice(f"E-mails to invalid addresses: {failed.count()}, the latest with “{letter.error}”. {advice}")


@check_up
def disk() -> str:
    try:
        with tempfile.TemporaryFile(dir=settings.DATA_DIR, buffering=0) as file:
            file.write(b"tutormark")
    except OSError as error:
        advice = "Free some space, or give the folder to the user who runs tutormark."
        raise Problem(f"{settings.DATA_DIR} can't be written to: {error.strerror}. {advice}") from None
    free = shutil.disk_usage(settings.DATA_DIR).free
    if free < LEAST_FREE_BYTES:
        raise Advice(f"Only {filesizeformat(free)} is free under {settings.DATA_DIR}. Free some space.")
    return f"{filesizeformat(free)} is free under {settings.DATA_DIR}"
