"""Reading a course's file, and checking each row against its table."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Field
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.accounts.models import User
from tutormark.courses.models import Course
from tutormark.courses.portable import Table
from tutormark.exchange.course_file.tables import AUTHORS, FORMAT, VERSION, Renumbering, Row, fields_of, tables
from tutormark.files.problems import FileProblem, quoted
from tutormark.files.reading import Source

EXPORT_AGAIN = gettext_lazy("Export the course again, and upload that file unchanged.")


@dataclass(frozen=True)
class CourseData:
    title: str
    # By their model. The authors are under `User`.
    rows: Mapping[Any, list[Row]]


def is_course_file(source: Source) -> bool:
    return source.data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and f'"{FORMAT}"'.encode() in source.data


def read_course(source: Source) -> CourseData:
    try:
        document = json.loads(source.data, parse_constant=int)
    except (ValueError, RecursionError):
        raise FileProblem(
            source.name, _("this course file is damaged or cut off. %(export_again)s") % {"export_again": EXPORT_AGAIN}
        ) from None
    if (document.get("format"), document.get("version")) != (FORMAT, VERSION):
        raise FileProblem(
            source.name,
            _("this site reads course files of version %(version)s, and this is another.") % {"version": VERSION},
        )
    if unknown := document.keys() - {"format", "version", "title", AUTHORS, *(table.name for table in tables())}:
        raise FileProblem(
            source.name,
            _("this site has no table %(unknown)s, so its rows would be lost.") % {"unknown": quoted(min(unknown))},
        )
    try:
        title = Course._meta.get_field("title").clean(document.get("title"), None)
    except ValidationError:
        raise FileProblem(source.name, _("the course needs a title of at most 200 characters.")) from None

    rows = {table.model: _listed(source, document, table.name) for table in tables()}
    rows[User] = _listed(source, document, AUTHORS)
    known = Renumbering()
    known.ids.update({model: {row["id"]: row["id"] for row in listed} for model, listed in rows.items()})
    _check(source, AUTHORS, Table(User), [User._meta.get_field("name")], rows[User], known)
    for table in tables():
        _check(source, table.name, table, fields_of(table), rows[table.model], known)
    return CourseData(title, rows)


def _listed(source: Source, document: dict[str, Any], name: str) -> list[Row]:
    rows = document.get(name, [])
    are_rows = isinstance(rows, list) and all(isinstance(row, dict) and type(row.get("id")) is int for row in rows)
    if not are_rows or len({row["id"] for row in rows}) < len(rows):
        raise FileProblem(
            source.name, _("%(name)s must be a list of objects, each with its own whole number as id.") % {"name": name}
        )
    return rows


def _check(source: Source, name: str, table: Table, fields: list[Field], rows: list[Row], known: Renumbering) -> None:
    """Leaves each value as its field would hold it."""

    def problem(row: Row, cause: str, **more: str) -> FileProblem:
        place = _("in %(name)s, id %(row)s") % {"name": name, "row": row["id"]}
        return FileProblem(source.name, cause % {"place": place, "export_again": EXPORT_AGAIN, **more})

    cleaners = [(field, _cleaner(field, known)) for field in fields]
    for row in rows:
        for field, clean in cleaners:
            try:
                row[field.name] = clean(row[field.name] if field.name in row else field.get_default())
            except (ValidationError, TypeError, ValueError, OverflowError):
                cause = _("%(place)s, the %(name)s is not valid. %(export_again)s")
                raise problem(row, cause, name=field.name) from None
        try:
            known.inside(table, row)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise problem(row, _("%(place)s, something is named that is not there. %(export_again)s")) from None


def _cleaner(field: Field, known: Renumbering) -> Callable[[Any], Any]:
    choices = {value for value, _label in field.flatchoices}

    def clean(value: Any) -> Any:
        if value is None:
            is_valid = field.null
        elif field.is_relation:
            is_valid = value in known.ids[field.related_model]
        else:
            value = field.to_python(value)
            field.run_validators(value)
            is_valid = not choices or value in choices or (field.blank and value == "")
        if not is_valid:
            raise ValueError(field.name)
        return value

    return clean
