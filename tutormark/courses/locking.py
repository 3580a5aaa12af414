"""On SQLite one transaction writes at a time. This gives each assessment the same on PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction
from django.db.models import QuerySet

from tutormark.courses.models import Assessment, Attempt, Course

_turn = threading.Lock()


@contextmanager
def atomic_in_turn() -> Iterator[None]:
    """A transaction that a whole class may ask for at once.

    SQLite's writers don't queue, but sleep ever longer between tries, so that newcomers overtake them. Here they queue.
    """
    must_queue = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _turn if must_queue else nullcontext(), transaction.atomic():
        yield


def lock(assessment_id: int) -> None:
    """First in a transaction that reads an assessment's marks or scoring, and then writes. Drafts don't wait for it."""
    _lock(Assessment.objects.filter(pk=assessment_id))


def lock_for(attempts: QuerySet[Attempt]) -> None:
    _lock(Assessment.objects.filter(pk__in=attempts.values("assessment")))


def lock_course(course_id: int) -> None:
    """The same for what belongs to a whole course, such as its members."""
    _lock(Course.objects.filter(pk=course_id))


def _lock(rows: QuerySet) -> None:
    if connection.features.has_select_for_update:
        list(rows.order_by("pk").select_for_update(no_key=True).values_list("pk"))
