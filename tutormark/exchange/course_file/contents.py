"""A course's file as a format of the import page."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django import forms
from django.db import DataError, IntegrityError
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from tutormark.accounts.models import User
from tutormark.courses import people
from tutormark.courses.models import Assessment, Attempt, Course, Mark, Membership, Question
from tutormark.courses.refusal import Refused
from tutormark.exchange.contents import Contents, Outcome
from tutormark.exchange.course_file import loading, zipping
from tutormark.exchange.course_file.reading import EXPORT_AGAIN, CourseData, is_course_file, read_course
from tutormark.exchange.course_file.tables import FORMAT, owned_by_course
from tutormark.files.reading import Source
from tutormark.jobs.running import Run

# What a kind raises on a key or a procedure of the wrong shape, and the database on rows that contradict each other.
NONSENSE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, IntegrityError, DataError)
COUNTED = {
    gettext_lazy("People"): Membership,
    gettext_lazy("Assessments"): Assessment,
    gettext_lazy("Questions"): Question,
    gettext_lazy("Attempts"): Attempt,
    pgettext_lazy("given to answers", "Marks"): Mark,
}


def read(source: Source) -> Contents | None:
    source = zipping.unpacked(source)
    return CourseFile(read_course(source)) if is_course_file(source) else None


class CourseFile(Contents):
    format, label = FORMAT, gettext_lazy("a whole course")
    problems = ()
    template_name = "exchange/course_file.html"

    def __init__(self, data: CourseData) -> None:
        self.data = data

    def counts(self) -> dict[str, Any]:
        kinds = Counter(row["kind"] for row in self.data.rows[Question])
        return {"questions": kinds.total(), "types": dict(kinds), "rows": len(self.data.rows[Attempt])}

    def form(self, course: Course, data: QueryDict | None) -> forms.Form:
        return forms.Form(data)

    def preview(self, course: Course, form: forms.BaseForm) -> Mapping[str, Any]:
        counts = {name: len(self.data.rows[model]) for name, model in COUNTED.items()}
        return {"counts": counts, "fills_this": _is_empty(course)}

    def store_batches(self, course: Course, choices: Mapping[str, Any], by: User, run: Run) -> None:
        """Into a course that nobody can open until all of it is there and makes sense."""
        loading.discard(run.job)
        with run.batch():
            self.hidden = Course.objects.create(title=self.data.title)
            self.tutor = course.members.get() if _is_empty(course) else people.appoint_first_tutor(self.hidden, by)
            self.hidden.members.update(is_removed=True)
            run.note(course=self.hidden.pk, authors=[])
        try:
            loading.load(self.data, self.hidden, self.tutor, run)
        except Exception as error:
            loading.discard(run.job)
            if isinstance(error, NONSENSE):
                raise Refused(
                    _("The rows of this course file don't fit together. %(export_again)s")
                    % {"export_again": EXPORT_AGAIN}
                ) from error
            raise

    def store(self, course: Course, choices: Mapping[str, Any], by: User, run: Run) -> Outcome:
        loading.hand_over(self.hidden, self.tutor)
        return Outcome(_("“%(title)s” is imported.") % {"title": self.data.title}, self.tutor.course.get_absolute_url())


def _is_empty(course: Course) -> bool:
    """But for its one tutor."""
    return sum(model._default_manager.filter(course=course)[:2].count() for model in owned_by_course()) == 1
