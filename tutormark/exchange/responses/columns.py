"""A table about learners, as every layout is read: a row an attempt, and a use for each column."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from django.db import models
from django.utils.translation import gettext_lazy as _

from tutormark.exchange.contents import Problem
from tutormark.files.sheets import Sheet


class Use(models.TextChoices):
    NONE = "none", _("Leave out")
    NAME = "name", _("Name")
    FIRST_NAME = "first-name", _("First name")
    LAST_NAME = "last-name", _("Last name")
    EMAIL = "email", _("E-mail address")
    STUDENT_ID = "student-id", _("Student number")
    CANVAS_ID = "canvas-id", _("Canvas ID")
    ROLE = "role", _("Role in the course")
    MARKS = "marks", _("Marks for the answers before it")
    ANSWERS = "answers", _("Answers to a new open question")


@dataclass(eq=False)
class Column:
    heading: str
    # By the row's number. Someone who was not asked the question has no cell, which is not an empty answer.
    cells: dict[int, str]
    # A guess, which the tutor can change.
    use: Use = Use.NONE
    # The rest is for a column of answers. The question's words, where the file has them, or else its number:
    wording: str = ""
    number: int | None = None
    right_answer: str = ""
    # Its rows have different wordings, so `wording` does not identify one question.
    is_mixed: bool = False
    # The rows whose cell was "-", which Moodle writes both for no answer and for that answer. `cells` has them empty.
    dash_rows: set[int] = field(default_factory=set)
    out_of: Decimal | None = None
    marks: dict[int, str] = field(default_factory=dict)
    comments: dict[int, str] = field(default_factory=dict)
    # Whether each concept is present, by the file's id for it.
    verdicts: dict[int, Mapping[str, bool]] = field(default_factory=dict)

    @classmethod
    def at(cls, sheet: Sheet, place: int) -> "Column":
        return cls(sheet.header[place], {number: cells[place] for number, cells in sheet.rows.items()})

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells.values() if cell.strip()]

    @property
    def examples(self) -> list[str]:
        return list(dict.fromkeys(self.filled))[:2]


@dataclass(eq=False)
class Export:
    format: str
    label: str
    # The number of each row that stands for an attempt or a person to import.
    rows: list[int]
    columns: list[Column]
    problems: list[Problem] = field(default_factory=list)
    # Attempts that the file holds, and that are not among `rows`.
    unfinished: int = 0
    # How many questions each learner was asked, where they were drawn from more.
    slots: int | None = None
    # A tutor wrote its marks down. An LMS writes 0 for what nobody has marked yet.
    has_own_marks: bool = False
    # It has a row for each answer, so a missing cell may be either an empty answer or a question that was not asked.
    is_sparse: bool = False
    # Its texts were converted from HTML, which drops superscripts and subscripts.
    is_flattened: bool = False
    # Set for every layout alike.
    file: str = ""
    decimal_mark: str | None = None

    @property
    def questions(self) -> list[Column]:
        return [column for column in self.columns if column.use == Use.ANSWERS]

    @property
    def about(self) -> dict[Use, Column]:
        """The columns that say who a row is."""
        return {each.use: each for each in self.columns if each.use not in (Use.NONE, Use.MARKS, Use.ANSWERS)}

    def leave_out(self, rows: Mapping[int, str]) -> None:
        """Each row by its number, with the reason."""
        self.problems += [Problem.in_row(number, reason) for number, reason in rows.items()]
        self.rows = [number for number in self.rows if number not in rows]
