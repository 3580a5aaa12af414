"""The choices on a table's preview: where it goes, what each column is, and what becomes of its marks."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.courses.forms.fields import QuickSelect
from tutormark.courses.models import Assessment, Course, Question
from tutormark.exchange.responses import destination, matching
from tutormark.exchange.responses.columns import Column, Export, Use
from tutormark.exchange.responses.mapping import Dashes, Mapped, MissingAnswers, NamelessRepeats, Taking
from tutormark.files.problems import quoted

NEW, ROSTER = "new", "roster"
PERSONAL = [Use.NAME, Use.FIRST_NAME, Use.LAST_NAME, Use.EMAIL, Use.STUDENT_ID, Use.CANVAS_ID]


class MappingForm(forms.Form):
    into = forms.ChoiceField(label=gettext_lazy("Import into"), widget=forms.Select({"data-refreshes": ""}))
    title = forms.CharField(label=gettext_lazy("Title"), max_length=200)
    taking = forms.ChoiceField(
        label=gettext_lazy("Marks in the file"), choices=Taking.choices, widget=forms.RadioSelect
    )
    invites = forms.BooleanField(
        label=gettext_lazy("E-mail each learner an invitation to make an account"), required=False
    )
    skips = forms.BooleanField(label=gettext_lazy("Import without the rows that can't be read"), required=False)
    # Each is required only where `Plan.required_choices` names it.
    missing_answers = forms.ChoiceField(choices=MissingAnswers.choices, widget=forms.RadioSelect, required=False)
    nameless_repeats = forms.ChoiceField(choices=NamelessRepeats.choices, widget=forms.RadioSelect, required=False)
    dashes = forms.ChoiceField(choices=Dashes.choices, widget=forms.RadioSelect, required=False)

    def __init__(self, export: Export, course: Course, data: QueryDict | None) -> None:
        super().__init__(None if data is None else data.copy())
        self.export, self.course = export, course
        title = PurePath(export.file).stem.replace("_", " ").strip()[:200]
        self._guess("title", title[:1].upper() + title[1:])
        self._guess("taking", Taking.ALL if export.has_own_marks else Taking.NONE)
        assessments = {str(each.pk): each for each in course.graded_assessments.order_by("-pk")}
        places = {NEW: _("A new assessment"), **assessments, ROSTER: _("The roster: only who they are")}
        self.fields["into"].widget.choices = self.fields["into"].choices = list(places.items())  # type: ignore[attr-defined]
        self.place = self.data.get("into", "")
        if self.place not in places:
            likeliest = destination.likeliest(export, list(assessments.values()))
            self.place = str(likeliest.pk) if likeliest else NEW if export.questions else ROSTER
        self.initial["into"] = self.place
        self.assessment = assessments.get(self.place)
        self.questions = {str(each.pk): each for each in destination.answerable(self.assessment)}
        self._add_column_fields()
        if self.place != NEW:
            del self.fields["title"]

    def _guess(self, name: str, value: str) -> None:
        """A field that the page did not have yet starts from its guess too."""
        self.initial[name] = value
        if self.is_bound:
            self.data.setdefault(name, value)  # type: ignore[attr-defined]

    def _add_column_fields(self) -> None:
        uses = [Use.NONE, *PERSONAL, *([Use.ROLE] if self.is_roster else [Use.MARKS, Use.ANSWERS])]
        choices = [(use.value, str(use.label)) for use in uses]
        asked, questions = self.export.questions, list(self.questions.values())
        choices += _label_questions(questions)
        matches = matching.match_by_wording(asked, questions)
        self.by_order = {} if matches else matching.match_by_order(asked, questions)
        self.ambiguous_columns = matches.ambiguous
        # Named after the destination, so that choices made for one are never read as choices for another.
        self.columns = {f"column-{self.place}-{place}": each for place, each in enumerate(self.export.columns)}
        self.is_unseen = self.is_bound and not all(name in self.data for name in self.columns)
        for name, column in self.columns.items():
            label = (
                _("Use of %(heading)s") % {"heading": column.heading[:80]}
                if column.heading
                else _("Use of the unnamed column")
            )
            widget = QuickSelect({"aria-label": label, "class": "form-select form-select-sm"})
            self.fields[name] = forms.ChoiceField(choices=choices, widget=widget)
            if column in self.ambiguous_columns:
                self.fields[name] = forms.ChoiceField(
                    choices=[("", _("Choose its question…")), *choices],
                    widget=widget,
                    error_messages={"required": _("Choose the question that this column answers, or leave it out.")},
                )
                self._guess(name, "")
            elif question := matches.certain.get(column) or self.by_order.get(column):
                self._guess(name, str(question.pk))
            else:
                is_offered = column.use in uses and not (column.use == Use.ANSWERS and questions)
                self._guess(name, column.use.value if is_offered else Use.NONE.value)

    @property
    def is_roster(self) -> bool:
        return self.place == ROSTER

    @property
    def column_fields(self) -> list[tuple[Column, forms.BoundField]]:
        return [(column, self[name]) for name, column in self.columns.items()]

    def clean(self) -> None:
        if self.is_unseen and "refresh" not in self.data:
            raise forms.ValidationError(_("Check what each column is for this choice, and import again."))
        if not self.errors:
            self.cleaned_data["mapped"] = self._mapped(self.cleaned_data)

    def as_shown(self) -> Mapped | None:
        """What the choices on the page come to, if they make sense."""
        if self.is_bound:
            return self.cleaned_data.get("mapped")
        try:
            return self._mapped(self.initial)
        except forms.ValidationError:
            return None

    def _mapped(self, chosen: Any) -> Mapped:
        assessment = self.assessment or Assessment(course=self.course, title=chosen.get("title", ""))
        about: dict[Use, Column] = {}
        questions: dict[Column, Question] = {}
        marks: dict[Column, dict[int, str]] = {}
        holders: dict[str, Column] = {}
        for name, column in self.columns.items():
            if not (use := chosen[name]):
                raise forms.ValidationError(self.fields[name].error_messages["required"])
            if use == Use.ANSWERS or use in self.questions:
                questions[column] = self.questions.get(use) or _new_question(assessment, column)
                marks[column] = column.marks
            elif use == Use.MARKS and not questions:
                raise forms.ValidationError(
                    _("%(heading)s holds marks, but no answers come before it.") % {"heading": quoted(column.heading)}
                )
            elif use == Use.MARKS:
                marks[list(questions)[-1]] = column.cells
            elif use != Use.NONE:
                about[Use(use)] = column
            if use not in (Use.NONE, Use.MARKS, Use.ANSWERS) and holders.setdefault(use, column) is not column:
                both = {"first": quoted(holders[use].heading), "second": quoted(column.heading)}
                raise forms.ValidationError(
                    _("%(first)s and %(second)s are set to the same thing. Change one of them.") % both
                )
        if self.is_roster and not about.keys() - {Use.ROLE}:
            raise forms.ValidationError(_("Choose a column that says who each learner is."))
        if not self.is_roster and not questions:
            raise forms.ValidationError(_("Choose the question that each column of answers belongs to."))
        return Mapped(assessment, about, questions, marks, Taking(chosen["taking"]), dict(self.data.items()))


def _label_questions(questions: Sequence[Question]) -> list[tuple[str, str]]:
    """Return a select's choices. Questions whose labels would be equal also show their first options."""
    labels = {question: Truncator(question.text).chars(70) for question in questions}
    label_counts = Counter(labels.values())
    duplicates = [question for question in questions if label_counts[labels[question]] > 1]
    keys = matching.load_keys(duplicates)
    for question in duplicates:
        detail = "; ".join(matching.get_option_texts(keys, question)) or question.code or question.text[-50:]
        labels[question] += f" ({Truncator(detail).chars(50)})"
    return [(str(question.pk), f"{question.number}. {label}") for question, label in labels.items()]


def _new_question(assessment: Assessment, column: Column) -> Question:
    text = column.wording or (f"Question {column.number}" if column.number else column.heading) or "Question"
    marks = max(round(column.out_of or Decimal(1), 2), Decimal("0.01"))
    return Question(assessment=assessment, code=column.heading[:200], text=text[: Question.LONGEST], marks=marks)
