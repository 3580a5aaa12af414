"""Where a format plugs in: its reader, listed in `recognising.READERS`, gives a subclass of `Contents`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses.models import Course
from tutormark.jobs.running import Run


@dataclass(frozen=True)
class Problem:
    """Something that would be skipped, or that needs a choice. A file of no use at all raises `FileProblem`."""

    # Such as "line 12" or "row 4".
    place: str
    reason: str

    @classmethod
    def in_row(cls, row: int, reason: object) -> "Problem":
        return cls(_("row %(row)s") % {"row": row}, str(reason))


@dataclass(frozen=True)
class Outcome:
    """What the tutor is told after an import, and the page to which they are taken."""

    message: str
    address: str


class Contents(ABC):
    """What a file holds. `inspect`, the preview and the import each read it afresh, with the same code."""

    # As `inspect` prints it, and as the preview says it: "moodle-xml", and "a Moodle XML question bank".
    format: str
    label: str | Promise
    problems: Sequence[Problem]
    # Its part of the preview, inside the form. It gets `contents`, `form`, `course` and whatever `preview` gives.
    template_name: str

    @abstractmethod
    def counts(self) -> dict[str, Any]:
        """What `inspect` prints between the format and the problems."""

    @abstractmethod
    def form(self, course: Course, data: QueryDict | None) -> forms.BaseForm:
        """The choices on the preview. A submit button named `refresh` shows the preview again and imports nothing."""

    def is_complete(self, course: Course, form: forms.BaseForm) -> bool:
        """Return whether the valid `form` also answers the questions that follow from its choices."""
        return True

    def preview(self, course: Course, form: forms.BaseForm) -> Mapping[str, Any]:
        """More for the template. The form may be unbound or invalid."""
        return {}

    def store_batches(self, course: Course, choices: Mapping[str, Any], by: User, run: Run) -> None:  # noqa: B027
        """Whatever is too much for one transaction, each part in a `run.batch()`. After a crash it is called again."""

    @abstractmethod
    def store(self, course: Course, choices: Mapping[str, Any], by: User, run: Run) -> Outcome:
        """The rest, in one transaction. Both get the form's cleaned data, and may raise `Refused`."""
