"""Tables as a format of the import page."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from tutormark.accounts.models import User
from tutormark.courses.forms.learner_choices import LearnerChoicesForm
from tutormark.courses.models import Course, Question
from tutormark.courses.refusal import Refused
from tutormark.exchange.contents import Contents, Outcome, Problem
from tutormark.exchange.responses import learners, planning, rosters, storing
from tutormark.exchange.responses.columns import Export
from tutormark.exchange.responses.forms import ROSTER, MappingForm
from tutormark.exchange.responses.layouts import read_export
from tutormark.exchange.responses.mapping import Mapped
from tutormark.files.problems import grouped, quoted
from tutormark.files.reading import Source
from tutormark.jobs.running import Run

# An earlier mark is ten times the work and the memory of an answer.
MOST_MARKS = 30_000
NAMELESS = gettext_lazy(
    "No column is known to name the learner. Choose one, or each row is an attempt by nobody in particular."
)


def read(source: Source) -> Contents | None:
    export = read_export(source)
    return Table(export) if export else None


class Table(Contents):
    template_name = "exchange/table.html"

    def __init__(self, export: Export) -> None:
        self.export, self.format, self.label = export, export.format, export.label
        self._plans: dict[forms.BaseForm, planning.Plan | rosters.Roster] = {}

    @cached_property
    def problems(self) -> list[Problem]:  # type: ignore[override]
        """All that can be said with no course at hand."""
        about = self.export.about
        problems = [*self.export.problems, *([] if about else [Problem(_("the header"), str(NAMELESS))])]
        for row in self.export.rows:
            try:
                learners.person_in(about, row)
            except Refused as reason:
                problems.append(Problem.in_row(row, reason))
        return problems

    def counts(self) -> dict[str, Any]:
        questions = self.export.slots or len(self.export.questions)
        return {"questions": questions, "types": {}, "rows": len(self.export.rows) + self.export.unfinished}

    def form(self, course: Course, data: QueryDict | None) -> MappingForm:
        return MappingForm(self.export, course, data)

    def is_complete(self, course: Course, form: forms.BaseForm) -> bool:
        mapped = form.cleaned_data["mapped"]
        return self._get_plan(course, form, mapped).is_complete(mapped.choices)

    def _get_plan(self, course: Course, form: Any, mapped: Mapped) -> planning.Plan | rosters.Roster:
        """Return the plan for `form`. It is kept, since a rejected confirmation goes on to render the preview."""
        if form not in self._plans:
            self._plans[form] = (
                rosters.plan(self.export, course, mapped.about, mapped.choices)
                if form.is_roster
                else planning.plan(self.export, mapped)
            )
        return self._plans[form]

    def preview(self, course: Course, form: forms.BaseForm) -> Mapping[str, Any]:
        assert isinstance(form, MappingForm)
        if (mapped := form.as_shown()) is None:
            return {"problems": self.export.problems}
        plan = self._get_plan(course, form, mapped)
        context = {
            "plan": plan,
            "problems": [*plan.unreadable, *plan.notes],
            "learner_choices": LearnerChoicesForm(plan.resolver, mapped.choices if form.is_bound else None),
        }
        if isinstance(plan, rosters.Roster):
            return context
        is_confirming = form.is_bound and "refresh" not in form.data
        return context | {
            "problems": [*plan.unreadable, *plan.notes, *self.export.problems],
            "choice_fields": _label_choice_fields(form, plan),
            "lacks_choices": is_confirming and not all(mapped.choices.get(name) for name in plan.required_choices),
            "is_nameless": not mapped.about,
            "new_questions": sum(question.pk is None for question in mapped.questions.values()),
            "left_out": [column for column in self.export.questions if column not in mapped.questions],
            "has_marks": any(mapped.marks.values()) or any(column.verdicts for column in mapped.questions),
        }

    def store_batches(self, course: Course, choices: Mapping[str, Any], by: User, run: Run) -> None:
        mapped = choices["mapped"]
        if choices["into"] == ROSTER:
            roster = rosters.plan(self.export, course, mapped.about, mapped.choices, run)
            _check_readable(roster.unreadable, choices)
            _check_complete(roster, mapped, run)
            self.outcome = _store_roster(roster, course, run, invites=choices["invites"])
            return
        if is_resumed := bool(run.job.notes):
            mapped = storing.as_begun(mapped, run)
        plan = self._checked_plan(mapped, choices, run)
        if not is_resumed:
            has_new_questions = any(question.pk is None for question in mapped.questions.values())
            storing.begin(mapped, by, run)
            if has_new_questions and plan.marks:
                # Their marks can be read only now that they are there.
                plan = self._checked_plan(mapped, choices, run)
        self.outcome = Outcome(_summary(plan), mapped.assessment.get_absolute_url())
        rows = len(self.export.rows)
        storing.store(plan, mapped, by, run, lambda done: run.progress(rows + 2 * done, 3 * rows))

    def _checked_plan(self, mapped: Mapped, choices: Mapping[str, Any], run: Run) -> planning.Plan:
        plan = planning.plan(self.export, mapped, run)
        _check_readable(plan.unreadable, choices)
        _check_complete(plan, mapped, run)
        if plan.marks > MOST_MARKS:
            raise Refused(
                _("One file can bring at most %(most)s marks. Split it into smaller files.")
                % {"most": grouped(MOST_MARKS)}
            )
        if not plan.entries and not plan.known:
            raise Refused(_("No row of the file has anything to store there."))
        return plan

    def store(self, course: Course, choices: Mapping[str, Any], by: User, run: Run) -> Outcome:
        return self.outcome


def _label_choice_fields(form: MappingForm, plan: planning.Plan) -> list[forms.BoundField]:
    """Return the fields that `plan` requires, each labelled with its question to the tutor."""
    repeat_count = plan.nameless_repeat_count
    labels = {
        "missing_answers": _("The file lacks answers to %(questions)s. Why?")
        % {"questions": _list_questions(plan.missing_questions)},
        "nameless_repeats": ngettext(
            "%(number)s row names nobody, and has the same answers as an attempt imported before. What is it?",
            "%(number)s rows name nobody, and have the same answers as attempts imported before. What are they?",
            repeat_count,
        )
        % {"number": grouped(repeat_count)},
        "dashes": _("Moodle writes “-” for no answer, and “-” is also an answer to %(questions)s. Which is it here?")
        % {"questions": _list_questions(plan.dash_questions)},
    }
    for name in plan.required_choices:
        form[name].label = labels[name]
    return [form[name] for name in plan.required_choices]


def _list_questions(questions: Sequence[Question]) -> str:
    names = [str(question).lower() if question.pk else quoted(question.code) for question in questions]
    return ", ".join(names[:10]) + ("…" if len(names) > 10 else "")


def _check_complete(plan: planning.Plan | rosters.Roster, mapped: Mapped, run: Run) -> None:
    """Raise `Refused` if a job that has stored nothing yet meets a question that the preview did not ask."""
    if not run.job.notes and not plan.is_complete(mapped.choices):
        raise Refused(_("The course has changed since the preview. Check your choices again."))


def _store_roster(roster: rosters.Roster, course: Course, run: Run, *, invites: bool) -> Outcome:
    added, sent = roster.added, rosters.store(roster, course, run, invites=invites)
    message = _("%(learners_added)s, and %(invitations_sent)s.") % {
        "learners_added": _counted(ngettext("%(number)s learner added", "%(number)s learners added", added), added),
        "invitations_sent": _counted(ngettext("%(number)s invitation sent", "%(number)s invitations sent", sent), sent),
    }
    return Outcome(message, reverse("people", args=[course.pk]))


def _check_readable(unreadable: list[Problem], choices: Mapping[str, Any]) -> None:
    if unreadable and not choices["skips"]:
        first = f"{unreadable[0].place.capitalize()}: {unreadable[0].reason}"
        raise Refused(
            _("%(first)s Correct the file or the choice of columns, or import without such rows.") % {"first": first}
        )


def _summary(plan: planning.Plan) -> str:
    if not plan.entries:
        return _("Nothing was added: all of this file had been imported before.")
    counts = {
        "attempts": _counted(
            ngettext("%(number)s new attempt", "%(number)s new attempts", plan.attempts), plan.attempts
        ),
        "answers": _counted(ngettext("%(number)s answer", "%(number)s answers", plan.answers), plan.answers),
        "marks": _counted(ngettext("%(number)s earlier mark", "%(number)s earlier marks", plan.marks), plan.marks),
    }
    form = (
        _("Imported %(attempts)s and %(answers)s, with %(marks)s.")
        if plan.marks
        else _("Imported %(attempts)s and %(answers)s.")
    )
    if not plan.known:
        return form % counts
    known = ngettext(
        "%(number)s row had been imported before.", "%(number)s rows had been imported before.", plan.known
    )
    return f"{form % counts} {_counted(known, plan.known)}"


def _counted(form: str, count: int) -> str:
    return form % {"number": grouped(count)}
