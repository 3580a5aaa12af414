"""Finding the version of a question's key or rubric that a result shows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from django.db.models import QuerySet

from tutormark.courses.models import AppendOnly, Attempt, Mark

Version = TypeVar("Version", bound=AppendOnly)


def load_released_versions(versions: QuerySet[Version], marks: Sequence[Mark], details_key: str) -> dict[int, Version]:
    """Return, by mark id, the version that was current at its attempt's release, or is now if there has been none.

    `versions` has a foreign key named `question`, and `Mark.details[details_key]` is the id of the one that gave the
    mark. The result is never earlier than that one. It can be later, since an edit that moves no mark makes no new one.
    """
    attempts = Attempt.objects.filter(pk__in={mark.response.attempt_id for mark in marks})
    release_times = dict(attempts.values_list("pk", "release__at"))
    histories = defaultdict(list)
    rows = versions.filter(question__in={mark.response.question_id for mark in marks}).prefetch_related(None)
    for question_id, version_id, saved_at in rows.order_by("-pk").values_list("question", "pk", "at"):
        histories[question_id].append((version_id, saved_at))
    version_ids = {
        mark.pk: next(
            version_id
            for version_id, saved_at in histories[mark.response.question_id]
            if released_at is None or saved_at <= released_at or version_id == mark.details[details_key]
        )
        for mark in marks
        for released_at in [release_times[mark.response.attempt_id]]
    }
    loaded = versions.in_bulk(set(version_ids.values()))
    return {mark_id: loaded[version_id] for mark_id, version_id in version_ids.items()}
