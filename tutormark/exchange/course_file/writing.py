"""Writing a course's file, with a line for each row."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from typing import IO, Any

from django.db.models import QuerySet

from tutormark.accounts.models import User
from tutormark.courses.models import Course, Mark, Membership, Picture
from tutormark.courses.portable import Table
from tutormark.exchange.course_file.numbering import Places
from tutormark.exchange.course_file.tables import AUTHORS, FORMAT, VERSION, Row, fields_of, renumber_inside, tables
from tutormark.snapshots import one_moment

ROWS_AT_ONCE = 200
# Of a mark's question.
KIND = "response__question__kind"


@one_moment()
def write(course: Course, file: IO[bytes]) -> None:
    """A mark that is saved meanwhile is not half in it."""
    selected = _select(course)
    places = {model: Places(rows.values_list("pk", flat=True).iterator()) for model, rows in selected.items()}
    authors: dict[int, int] = {}
    file.write(_encoded({"format": FORMAT, "version": VERSION, "title": course.title}).removesuffix(b"}"))
    for table in tables():
        _write_list(file, table.name, _rows(table, selected[table.model], places, authors))
    users = User.objects.in_bulk(authors)
    _write_list(file, AUTHORS, ({"id": number, "name": str(users[pk])} for pk, number in authors.items()))
    file.write(b"}\n")


def _select(course: Course) -> dict[Any, QuerySet]:
    selected: dict[Any, QuerySet] = {Course: Course.objects.filter(pk=course.pk)}
    for table in tables():
        fields = table.model._meta.concrete_fields
        owner = next(field for field in fields if not field.null and field.related_model in selected)
        rows = table.model._default_manager.filter(table.only, **{f"{owner.name}__in": selected[owner.related_model]})
        selected[table.model] = rows.order_by("pk")
    return selected


def _rows(table: Table, selected: QuerySet, places: dict[Any, Places], authors: dict[int, int]) -> Iterator[Row]:
    """It numbers `authors` as they turn up."""
    fields = fields_of(table)
    names, links = [field.name for field in fields], [field for field in fields if field.is_relation]
    names += [KIND] if table.model is Mark else ["user"] if table.model is Membership else []
    for values in selected.values_list("pk", *names).iterator(1 if table.model is Picture else ROWS_AT_ONCE):
        row = dict(zip(["id", *names], values, strict=True))
        if table.model is Membership and row.pop("user"):
            # Their account stays behind, and they must still be listed.
            row["is_on_roster"] = True
        renumber_inside(table, row, places, row.pop(KIND, None))
        row["id"] = places[table.model][row["id"]]
        for link in links:
            if (pk := row[link.name]) is not None:
                is_author = link.related_model is User
                row[link.name] = (
                    authors.setdefault(pk, len(authors) + 1) if is_author else places[link.related_model].get(pk)
                )
        yield row


def _write_list(file: IO[bytes], name: str, rows: Iterable[Row]) -> None:
    file.write(b",\n" + _encoded(name) + b": [")
    for place, row in enumerate(rows):
        file.write((b",\n " if place else b"\n ") + _encoded(row))
    file.write(b"]")


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, default=_as_text).encode()


def _as_text(value: datetime | Decimal | bytes | memoryview) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return f"{value:f}" if isinstance(value, Decimal) else b64encode(value).decode()
