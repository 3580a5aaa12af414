"""Rulings that were not saved, grouped for a tutor to choose between theirs and what is stored."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grading.bulk.rulings import Conflict
from grading.models import Concept
from tutormark.accounts.models import User


@dataclass(frozen=True)
class ConflictGroup:
    """Conflicts that differ only in which of several identical responses they are about."""

    concept: Concept
    marked_by: User | None
    conflicts: list[Conflict]

    @property
    def form_value(self) -> str:
        """The value that `RulingsField` parses."""
        ruling = self.conflicts[0].ruling
        response_ids = " ".join(str(conflict.response.pk) for conflict in self.conflicts)
        return f"{ruling.concept_id}:{ruling.present:d}:{bool(ruling.suggested):d}:{response_ids}"


def group_conflicts(conflicts: Sequence[Conflict]) -> list[ConflictGroup]:
    question_ids = {conflict.response.question_id for conflict in conflicts}
    concepts = Concept.objects.filter(question__in=question_ids).in_bulk()
    users = User.objects.in_bulk({mark.by_id for conflict in conflicts if (mark := conflict.response.mark)})
    groups = defaultdict(list)
    for conflict in conflicts:
        ruling, response = conflict.ruling, conflict.response
        if ruling.concept_id in concepts:
            user_id = response.mark.by_id if response.mark else 0
            details = ruling.present, ruling.suggested, conflict.stored_verdict is None, conflict.is_replaceable
            groups[ruling.concept_id, user_id, response.text, response.state, details].append(conflict)
    return [
        ConflictGroup(concepts[concept_id], users.get(user_id), group)
        for (concept_id, user_id, *_), group in groups.items()
    ]
