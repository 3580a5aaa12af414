"""Tables with a row a learner and a column a question: Google Forms, Microsoft Forms, and a tutor's own."""

import re
from decimal import Decimal

from django.utils.translation import gettext as _

from tutormark.courses.person import is_key_label
from tutormark.exchange.responses import headings
from tutormark.exchange.responses.columns import Column, Export, Use
from tutormark.files.reading import plain_heading
from tutormark.files.sheets import Sheet
from tutormark.text import fold_text

GOOGLE_PART = re.compile(r"(.+?)\s*\[[^\[\]]{1,30}\]", re.DOTALL)
MICROSOFT_PART = re.compile(r"[^-–]{1,30} [-–] (.+)", re.DOTALL)
OUT_OF = re.compile(r"/\s*(\d{1,4}(?:[.,]\d+)?)\s*$")
TOTAL = re.compile(r"[\d.,]+ / [\d.,]+")
# A date, or the number that a spreadsheet keeps for one.
MOMENT = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{5}[.,]\d+")
# The id, the start, the end, the address and the name.
MICROSOFT_COLUMNS = 5


def read_google(sheet: Sheet) -> Export | None:
    columns = _columns(sheet)
    rest = _without_parts(columns, GOOGLE_PART)
    if plain_heading(sheet.header[0]) not in headings.TIMESTAMP and not (rest != columns and _holds_moments(rest[0])):
        return None
    headings.guess_uses(rest[1:], has_answers=True)
    for column in rest[1:3]:
        if column.filled and not column.marks and all(map(TOTAL.fullmatch, column.filled)):
            column.use = Use.NONE
    return Export("google-forms", _("an export of Google Forms"), list(sheet.rows), rest[1:])


def read_microsoft(sheet: Sheet) -> Export | None:
    if len(sheet.header) <= MICROSOFT_COLUMNS or plain_heading(sheet.header[0]) != "id":
        return None
    _id, start, end, email, name, *rest = _columns(sheet)
    if plain_heading(start.heading) not in headings.START_TIME and not all(map(_holds_moments, [start, end])):
        return None
    # Under these fixed places, a form that anyone may fill in says "anonymous" and nothing.
    for column, use in [(email, Use.EMAIL), (name, Use.NAME)]:
        column.use = use if headings.names_somebody(column) else Use.NONE
    columns = [email, name, *_without_named_parts(_without_parts(rest, MICROSOFT_PART))]
    headings.guess_uses(columns, has_answers=True)
    for column in (email, name):
        column.use = Use.NONE if column.use == Use.ANSWERS else column.use
    return Export("ms-forms", _("an export of Microsoft Forms"), list(sheet.rows), columns)


def read_plain(sheet: Sheet) -> Export:
    columns = _without_named_parts(_columns(sheet))
    headings.guess_uses(columns, has_answers=True)
    export = Export("table", _("a table"), list(sheet.rows), columns, has_own_marks=True)
    if not any(column.use not in (Use.NONE, Use.ANSWERS) for column in columns):
        _guess_learner(columns[0])
    bare_marks = [place for place, each in enumerate(columns) if plain_heading(each.heading) in headings.MARK]
    # One "Score" after several questions is their total.
    if len(bare_marks) == len(export.questions):
        for place in bare_marks:
            columns[place].use = Use.MARKS if place and columns[place - 1].use == Use.ANSWERS else Use.NONE
    if not (questions := export.questions):
        export.label = _("a roster")
        return export
    if (names := export.about.get(Use.NAME)) is not None:
        key_rows = [row for row in export.rows if is_key_label(names.cells[row]) and _has_only_name(export, row)]
        export.leave_out(dict.fromkeys(key_rows, _("It seems to be the key, and is left out.")))
    empty = [row for row in export.rows if not any(each.cells[row].strip() or row in each.marks for each in questions)]
    export.leave_out(dict.fromkeys(empty, _("It has no answers, and is left out.")))
    return export


def _has_only_name(export: Export, row: int) -> bool:
    return not any(column.cells[row].strip() for use, column in export.about.items() if use != Use.NAME)


def _columns(sheet: Sheet) -> list[Column]:
    columns = [Column.at(sheet, place) for place in range(len(sheet.header))]
    return [column for place, column in enumerate(columns) if place == 0 or column.heading or column.filled]


def _guess_learner(first: Column) -> None:
    """Where no heading is known, a first column of short texts that all differ is likely to name the learners."""
    cells = first.filled
    if first.number is None and "?" not in first.heading and len(set(cells)) == len(first.cells):
        if all(cell.strip().isdecimal() and len(cell) > 3 for cell in cells):
            first.use = Use.STUDENT_ID
        elif all(len(cell.split()) <= 4 and not cell.strip().isdecimal() for cell in cells):
            first.use = Use.NAME


def _holds_moments(column: Column) -> bool:
    return bool(column.filled) and all(MOMENT.fullmatch(cell.strip()) for cell in column.filled[: headings.LOOKED_AT])


def _without_parts(columns: list[Column], part: re.Pattern[str]) -> list[Column]:
    """A form's quiz follows each question with its points and then its feedback, under headings that repeat it."""
    kept: list[Column] = []
    parts = 0
    for column in columns:
        repeats = part.fullmatch(column.heading)
        if kept and parts < 2 and repeats and fold_text(repeats[1]) == fold_text(kept[-1].heading):
            (_add_comments if parts else _add_marks)(kept[-1], column)
            parts += 1
        else:
            kept.append(column)
            parts = 0
    return kept


def _without_named_parts(columns: list[Column]) -> list[Column]:
    """Such as "Q1 mark" or "Feedback on Q1", anywhere in the table."""
    named = {plain_heading(column.heading): column for column in columns if not headings.is_known(column.heading)}
    kept = []
    for column in columns:
        name = plain_heading(column.heading)
        owners = [
            (named[rest], add)
            for words, add in [(headings.MARK, _add_marks), (headings.COMMENT, _add_comments)]
            for word in sorted(words)
            for rest in [name.removesuffix(word), *(name.removeprefix(word + link) for link in ("", "for", "on"))]
            if rest and rest != name and rest in named
        ]
        if owners:
            owner, add = owners[0]
            add(owner, column)
        else:
            kept.append(column)
    return kept


def _add_marks(question: Column, marks: Column) -> None:
    """Google writes "-- / 2" for an answer that nobody has marked."""
    question.marks = {row: cell for row, cell in marks.cells.items() if cell.partition("/")[0].strip(" -")}
    if out_of := next(filter(None, map(OUT_OF.search, marks.cells.values())), None):
        question.out_of = Decimal(out_of[1].replace(",", ".")) or None
        if not question.out_of:
            question.marks = {}


def _add_comments(question: Column, comments: Column) -> None:
    question.comments = {row: cell for row, cell in comments.cells.items() if cell.strip(" -")}
