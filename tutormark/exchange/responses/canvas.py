"""Canvas's Student Analysis, and its gradebook export as a roster."""

import re
from dataclasses import replace
from decimal import Decimal

from django.utils.translation import gettext as _

from tutormark.exchange.responses import headings
from tutormark.exchange.responses.columns import Column, Export, Use
from tutormark.files.reading import plain_heading
from tutormark.files.sheets import Sheet

QUESTION = re.compile(r"\d+:\s*(.*)", re.DOTALL)
POINTS_POSSIBLE = re.compile(r"\d{1,4}([.,]\d+)?")


def read(sheet: Sheet) -> Export | None:
    """Each question has two columns: the answer, and then the points, under the points possible."""
    header = sheet.header
    asked = {place: match[1] for place, heading in enumerate(header[:-1]) if (match := QUESTION.fullmatch(heading))}
    if not any(POINTS_POSSIBLE.fullmatch(header[place + 1]) for place in asked):
        return None
    questions = {place: _question(sheet, place, wording) for place, wording in asked.items()}
    about = [Column.at(sheet, place) for place in range(min(questions))]
    _guess_uses(about)
    label = _("Canvas's Student Analysis")
    return Export("canvas-student-analysis", label, list(sheet.rows), [*about, *questions.values()], is_flattened=True)


def read_gradebook(sheet: Sheet) -> Export | None:
    names = [plain_heading(heading) for heading in sheet.header]
    if names[:2] != ["student", "id"] or "section" not in names[:7]:
        return None
    # The rows of points possible and posting policies have no id.
    people = {row: cells for row, cells in sheet.rows.items() if cells[1].strip() and cells[0] != "Student, Test"}
    about = [Column.at(replace(sheet, rows=people), place) for place in range(names.index("section"))]
    _guess_uses(about)
    return Export("table", _("Canvas's gradebook, read as a roster"), list(people), about)


def _question(sheet: Sheet, place: int, wording: str) -> Column:
    possible = POINTS_POSSIBLE.fullmatch(sheet.header[place + 1])
    out_of = Decimal(possible[0].replace(",", ".")) if possible else None
    column = Column(sheet.header[place], {}, Use.ANSWERS, wording, out_of=out_of or None)
    for number, cells in sheet.rows.items():
        answer, points = cells[place : place + 2]
        # With neither, the learner was dealt other questions of the group.
        if answer or points.strip():
            column.cells[number] = answer
        if points.strip() and out_of:
            column.marks[number] = points
    return column


def _guess_uses(about: list[Column]) -> None:
    """In any language the name comes first and the id next. A survey has neither, and starts with the section."""
    names = [plain_heading(column.heading) for column in about]
    if "id" in names:
        about[names.index("id")].use = Use.CANVAS_ID
        if names.index("id") == 1:
            about[0].use = Use.NAME
    headings.guess_uses(about, has_answers=False)
