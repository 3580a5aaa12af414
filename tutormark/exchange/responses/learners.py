"""Whom each row of a table names."""

import re
from collections.abc import Mapping

from django.utils.translation import gettext as _

from tutormark.courses.person import Person, is_address, normalize_email
from tutormark.courses.refusal import Refused
from tutormark.exchange.responses import headings
from tutormark.exchange.responses.columns import Column, Use
from tutormark.files.problems import quoted
from tutormark.text import clean_text

# The column that has each use, among those that say who a row is.
About = Mapping[Use, Column]

ROUNDED = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
STAFF = headings.words(
    "teacher, editing teacher, non-editing teacher, teaching assistant, ta, tutor, instructor, manager, designer,"
    "observer, expert, admin, staff, trainer, trainer/in, lehrer, dozent, enseignant, profesor, docente"
)


def person_in(about: About, row: int) -> Person | None:
    """None for a row that names nobody. Raises `Refused` for an address that is none."""
    cells = {use: clean_text(column.cells.get(row, "")) for use, column in about.items()}
    name = cells.get(Use.NAME) or f"{cells.get(Use.FIRST_NAME, '')} {cells.get(Use.LAST_NAME, '')}".strip()
    name, email, student_id, canvas_id = (
        "" if headings.is_nobody(cell) else cell
        for cell in [name, *(cells.get(use, "") for use in (Use.EMAIL, Use.STUDENT_ID, Use.CANVAS_ID))]
    )
    if (email := normalize_email(email)) and not is_address(email):
        raise Refused(_("%(email)s is not an e-mail address.") % {"email": quoted(email)})
    if max(len(student_id), len(canvas_id)) > 100 or len(name) > 254:
        raise Refused(_("a name can have at most 254 characters, and an id 100."))
    if rounded := next(filter(ROUNDED.fullmatch, [student_id, canvas_id]), None):
        # Several learners would share it, and so each other's answers.
        raise Refused(
            _("a spreadsheet has rounded the id %(id)s. Format that column as text, and enter the ids again.")
            % {"id": quoted(rounded)}
        )
    # A script that has read ids as numbers writes 1003.0.
    student_id, canvas_id = student_id.removesuffix(".0"), canvas_id.removesuffix(".0")
    label = name or email or student_id or canvas_id
    return Person(label, email, student_id, canvas_id) if label else None


def is_staff(about: About, row: int) -> bool:
    return Use.ROLE in about and bool(headings.words(about[Use.ROLE].cells.get(row, "")) & STAFF)
