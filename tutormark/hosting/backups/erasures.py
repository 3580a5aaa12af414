"""Keeping erased learners erased when a backup from before their erasure is restored."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from django.db import connection, transaction
from django.db.models import Min, Model, Sum

from tutormark.courses.models import Course, Membership
from tutormark.hosting.backups import archive
from tutormark.jobs.models import Job
from tutormark.privacy import copies, erasing, journal
from tutormark.privacy.models import Erasure, JournalEntry

NO_JOURNAL = (
    f"No {journal.FILE_NAME} is beside this backup, so any learner who was erased after it was made comes back. "
    "If the old data folder's backups/ has that file, copy it there and restore again with --replace."
)
# Django's serializer writes times to the millisecond.
TIME_TOLERANCE = timedelta(milliseconds=1)


def find_journal_files(backup: archive.Backup) -> set[Path]:
    paths = [journal.get_journal_path(), backup.path.resolve().with_name(journal.FILE_NAME)]
    return {path for path in paths if path.is_file()}


def collect_entries(backup: archive.Backup) -> list[JournalEntry]:
    """Return the entries of the journal files and of the database, before the restore replaces it."""
    entries = {entry.pk: entry for path in find_journal_files(backup) for entry in journal.read_entries(path)}
    if _has_table(JournalEntry):
        entries |= JournalEntry.objects.in_bulk()
    # So that they survive a restore that is interrupted, and the data folder's file is complete.
    own_path = journal.get_journal_path()
    saved_ids = {entry.pk for entry in journal.read_entries(own_path)} if own_path.is_file() else set()
    if unsaved_entries := [entry for entry in entries.values() if entry.pk not in saved_ids]:
        journal.append_entries(unsaved_entries)
    return list(entries.values())


def count_unjournaled_learners(backup: archive.Backup) -> int:
    """Return how many learners this database erased after `backup` was made, but before it kept a journal."""
    if not _has_table(Erasure):
        return 0
    erasures = Erasure.objects.filter(at__gt=datetime.fromisoformat(backup.manifest.made_at))
    if _has_table(JournalEntry) and (first := JournalEntry.objects.aggregate(first=Min("erased_at"))["first"]):
        erasures = erasures.filter(at__lt=first)
    return erasures.aggregate(learner_count=Sum("learners", default=0))["learner_count"]


@transaction.atomic
def reapply_entries(backup: archive.Backup, entries: Sequence[JournalEntry], say: Callable[[str], object]) -> None:
    """Erase from the restored database the learners of those `entries` that `backup` does not have yet."""
    applied_ids = set(JournalEntry.objects.values_list("pk", flat=True))
    new_entries = JournalEntry.objects.bulk_create(entry for entry in entries if entry.pk not in applied_ids)
    groups = defaultdict(list)
    for entry in new_entries:
        groups[entry.course_id, entry.cause].append(entry)
    secret_key = backup.zip.read(archive.SECRET_KEY).decode()
    for (course_id, cause), group in groups.items():
        if members := _find_members(course_id, group, secret_key):
            course = Course.objects.get(pk=course_id)
            if _cancel_imports(course):
                say(f"An unfinished import into “{course}” is cancelled, since it may hold an erased learner.")
            erasing.erase(course, members, Erasure.Cause(cause))
            say(f"Learners erased again from “{course}”, as they were after this backup was made: {len(members)}.")


def _find_members(course_id: int, entries: Sequence[JournalEntry], secret_key: str) -> list[Membership]:
    by_id, by_digest = defaultdict(list), defaultdict(list)
    for entry in entries:
        by_id[entry.member_id].append(entry)
        by_digest[entry.email_digest].append(entry)

    def is_erased(member: Membership) -> bool:
        digest = journal.hash_email(course_id, member.email, secret_key)
        is_same_row = any(abs(member.joined_at - entry.joined_at) < TIME_TOLERANCE for entry in by_id[member.pk])
        return is_same_row or any(member.joined_at < entry.erased_at for entry in by_digest[digest])

    return list(filter(is_erased, Membership.objects.filter(course=course_id).select_related("user")))


def _cancel_imports(course: Course) -> int:
    job_ids = [pk for uploads in copies.uploads() for pk in uploads.filter(course=course).values_list("job", flat=True)]
    return Job.objects.filter(pk__in=job_ids, state__in=Job.UNFINISHED).update(state=Job.State.CANCELLED)


def _has_table(model: type[Model]) -> bool:
    return model._meta.db_table in connection.introspection.table_names()
