"""The journal of erasures, by which a restore erases again whoever an earlier backup holds.

It is kept in the database, which every host shares, and in a file beside the backups, which outlives the database.
"""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core import serializers
from django.core.serializers.base import DeserializationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from tutormark.courses.models import AbsorbedMembership, Course, Membership
from tutormark.privacy.models import Erasure, JournalEntry

log = logging.getLogger(__name__)

FILE_NAME = "erasures.jsonl"


def get_journal_path() -> Path:
    return settings.DATA_DIR / "backups" / FILE_NAME


def hash_email(course_id: int, email: str, secret_key: str) -> str:
    """Return a digest that is keyed by `secret_key`, so that it matches nobody in another site's backup."""
    return salted_hmac("erasure-journal", f"{course_id} {email}", secret_key, algorithm="sha256").hexdigest()


def record_erasure(course: Course, members: Sequence[Membership], cause: Erasure.Cause) -> None:
    """Add an entry for each of `members` and each membership merged into one, before their erasure deletes them."""
    others = course.members.filter(email__in=[member.email for member in members if member.email])
    # An address that another learner shares identifies neither.
    shared_emails = {"", *others.exclude(pk__in=[member.pk for member in members]).values_list("email", flat=True)}
    emails = {member.email for member in members} - shared_emails
    digests = {email: hash_email(course.pk, email, settings.SECRET_KEY) for email in emails}
    absorbed = AbsorbedMembership.objects.filter(member__in=members)
    rows = [
        *((member.pk, member.joined_at, digests.get(member.email, "")) for member in members),
        *((membership.former_id, membership.joined_at, "") for membership in absorbed),
    ]
    now = timezone.now()
    entries = JournalEntry.objects.bulk_create(
        JournalEntry(
            course_id=course.pk, member_id=pk, joined_at=joined_at, email_digest=digest, cause=cause, erased_at=now
        )
        for pk, joined_at, digest in rows
    )
    transaction.on_commit(partial(append_entries, entries))


def append_entries(entries: Iterable[JournalEntry]) -> None:
    path = get_journal_path()
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with path.open("a") as file:
            # The newline ends any line that a crash left incomplete.
            file.write("\n" + serializers.serialize("jsonl", entries))
    except OSError as error:
        log.error("The erasure is recorded only in the database, since %s can't be written: %s", path, error)


def read_entries(path: Path) -> list[JournalEntry]:
    entries = []
    for line_number, line in enumerate(path.read_text(errors="replace").splitlines(), start=1):
        try:
            entries += [row.object for row in serializers.deserialize("jsonl", line)]
        except DeserializationError:
            log.warning("Line %s of %s is damaged, and is skipped.", line_number, path)
    return [entry for entry in entries if isinstance(entry, JournalEntry)]
