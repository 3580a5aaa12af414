"""The tables of a course's file, and the ids in their rows. A file numbers each table's rows from 1."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Field, Model, Q

from tutormark.courses.kinds import KINDS
from tutormark.courses.models import (
    Area,
    Assessment,
    Attempt,
    Change,
    ConflictingDraft,
    Course,
    LearnerAlias,
    Mark,
    Membership,
    Paper,
    Picture,
    Question,
    Regrade,
    Release,
    Relevance,
    Reply,
    Response,
)
from tutormark.courses.portable import Table

FORMAT, VERSION = "tutormark-course", 1
# Whoever marked, released or edited something. The file has their names, and nothing of their accounts.
AUTHORS = "authors"

Row = dict[str, Any]


def tables() -> list[Table]:
    return [
        Table(Area),
        Table(Membership, omitted=["user"]),
        Table(LearnerAlias),
        Table(Assessment),
        Table(Question),
        Table(Relevance),
        Table(Picture, omitted=["token"]),
        Table(Change),
        Table(Paper, dict.fromkeys(["questions.#", "explanations.#", "feedback_versions.#"], Question)),
        # Tutors see no drafts and no practice.
        Table(Attempt, omitted=["unread", "pending_paper"], only=~Q(state__in=Attempt.PRIVATE)),
        Table(Response, omitted=["held_by", "held_until", "draft_writer", "draft_sequence"]),
        Table(ConflictingDraft, omitted=["writer", "sequence"]),
        *(table for kind in KINDS.values() for table in kind.tables),
        Table(Mark, {"areas.#": Area}),
        Table(Release, {"mark_ids.*": Mark}),
        Table(Regrade),
        Table(Reply),
    ]


def owned_by_course() -> list[type[Model]]:
    return [table.model for table in tables() if hasattr(table.model, "course_id")]


def fields_of(table: Table) -> list[Field]:
    return [
        field
        for field in table.model._meta.concrete_fields
        if not field.auto_created and field.name not in table.omitted and field.related_model is not Course
    ]


class Renumbering:
    """From a file's ids to the database's. Rows pass through it in the order of their tables."""

    def __init__(self) -> None:
        self.ids: dict[Any, dict[int, int]] = defaultdict(dict)
        # The kind of each question and each answer, by its old id.
        self._kinds: dict[type[Model], dict[int, str]] = defaultdict(dict)

    def inside(self, table: Table, row: Row) -> None:
        """For a row that still has its old ids. Raises `LookupError`."""
        if table.model is Question:
            self._kinds[Question][row["id"]] = KINDS[row["kind"]].key
        elif table.model is Response:
            self._kinds[Response][row["id"]] = self._kinds[Question][row["question"]]
        renumber_inside(table, row, self.ids, self._kinds[Response][row["response"]] if table.model is Mark else None)


def renumber_inside(table: Table, row: Row, ids: Mapping[Any, Mapping[int, int]], kind: str | None) -> None:
    """Change the ids in a row's JSON fields. Where a mark has them depends on the `kind` of its question."""
    for path, model in ({**table.ids, **KINDS[kind].ids_in_marks} if kind else table.ids).items():
        name, *steps = path.split(".")
        row[name] = _renumbered(row[name], steps, ids[model])


def _renumbered(value: Any, steps: Sequence[str], ids: Mapping[int, int]) -> Any:
    if value is None:
        return None
    if not steps:
        return ids[value]
    step, *rest = steps
    if step == "*" and isinstance(value, list):
        return [_renumbered(item, rest, ids) for item in value]
    if step != "#":
        return {key: _renumbered(item, rest, ids) if step in ("*", key) else item for key, item in value.items()}
    # A key may be a word, or the id of an area that has since been deleted.
    kept = {key: item for key, item in value.items() if not key.isdecimal() or int(key) in ids}
    return {str(ids[int(key)]) if key.isdecimal() else key: item for key, item in kept.items()}
