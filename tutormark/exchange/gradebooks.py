"""An assessment's released totals, as the gradebooks of Moodle and Canvas import them.

An empty cell would wipe a grade there, so a file is for one assessment, and has only learners with a released total.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy

from tutormark.courses.totals import figure
from tutormark.exchange.roll import Roll
from tutormark.files.writing import Cell

# Canvas takes no column for an assignment whose title has such words.
CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade)")
# Canvas reads a number in parentheses at the end of a heading as an assignment id.
CANVAS_ID_SUFFIX = re.compile(r"(?<=\s)\((\d+)\)\Z")


class Learner(NamedTuple):
    """Some of a `Membership`. Whole ones would take seconds to load for a large class."""

    name: str
    email: str
    student_id: str
    canvas_id: str


Grades = Iterable[tuple[Learner, Decimal]]


class Layout(ABC):
    label: str | Promise
    unidentified: str | Promise
    # The LMS finds a learner by the first of these fields that they have.
    known_by: tuple[str, ...]

    def format_heading(self, title: str, assignment_id: int | None) -> str:
        """Return the heading of the column of grades."""
        return title

    @abstractmethod
    def rows(self, heading: str, out_of: Decimal, grades: Grades) -> Iterator[list[Cell]]: ...


class MoodleByAddress(Layout):
    label = gettext_lazy("Moodle, by e-mail address")
    unidentified = gettext_lazy("No confirmed e-mail address")
    heading = "Email address"
    known_by = ("email",)

    def rows(self, heading: str, out_of: Decimal, grades: Grades) -> Iterator[list[Cell]]:
        yield [self.heading, "Name", heading]
        for learner, total in grades:
            # Scaled exactly, so that no rounding takes it across the pass mark.
            yield [getattr(learner, self.known_by[0]), learner.name, Decimal(figure(total * out_of / 100))]


class MoodleByNumber(MoodleByAddress):
    label = gettext_lazy("Moodle, by ID number")
    unidentified = gettext_lazy("No student number")
    heading = "ID number"
    known_by = ("student_id",)


class Canvas(Layout):
    label = "Canvas"
    unidentified = gettext_lazy("No name")
    known_by = ("canvas_id", "student_id", "email", "name")

    def format_heading(self, title: str, assignment_id: int | None) -> str:
        title = CANVAS_TOTALS.sub(r"\1-", title)
        return f"{title} ({assignment_id})" if assignment_id else CANVAS_ID_SUFFIX.sub(r"[\1]", title)

    def rows(self, heading: str, out_of: Decimal, grades: Grades) -> Iterator[list[Cell]]:
        """Write percentages, which Canvas scales to the assignment. It applies `out_of` only to a new assignment."""
        yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading]
        yield ["Points Possible", "", "", "", "", out_of]
        for learner, total in grades:
            # That name would set the assignment's points.
            name = learner.name.replace("Points Possible", "points possible")
            yield [name, learner.canvas_id, learner.student_id, learner.email, "", f"{figure(total)}%"]


LAYOUTS = {"moodle": MoodleByAddress(), "moodle-by-number": MoodleByNumber(), "canvas": Canvas()}


def grades(roll: Roll) -> Grades:
    """Return each learner's best released total, as a percentage."""
    # First, since whoever has a released total now still has one a moment later.
    included = roll.included(Learner._fields)
    best = dict(roll.released.order_by("release__total").values_list("learner", "release__total"))
    return [(Learner(*fields), best[pk]) for pk, *fields in included]
