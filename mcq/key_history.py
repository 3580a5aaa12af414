"""Which version of a key was current at a given time: when an attempt began, or when its result was released."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from mcq.models import KeyVersion


class KeyHistory:
    """Every version of some questions' keys, read in one query."""

    def __init__(self, question_ids: Iterable[int]) -> None:
        self._versions: dict[int, list[KeyVersion]] = defaultdict(list)
        for version in KeyVersion.objects.filter(question__in=set(question_ids)).order_by("pk"):
            self._versions[version.question_id].append(version)

    def get_versions(self, question_id: int) -> list[KeyVersion]:
        """Return the question's versions, the oldest first."""
        return self._versions[question_id]

    def get_versions_since(self, question_id: int, time: datetime | None) -> list[KeyVersion]:
        """Return `get_version_at(question_id, time)` and every later version."""
        versions = self._versions[question_id]
        return versions[versions.index(self.get_version_at(question_id, time)) :]

    def get_version_at(self, question_id: int, time: datetime | None) -> KeyVersion:
        """Return the version that was current at `time`: the latest for None, and the first if none existed yet."""
        versions = self._versions[question_id]
        return next((version for version in reversed(versions) if time is None or version.at <= time), versions[0])
