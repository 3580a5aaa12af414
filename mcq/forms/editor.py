"""The choice question's part of the question form."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from mcq import marking, proposals, wording
from mcq.engine.keys import MOST_OPTIONS, Key, Option, Style
from mcq.engine.schemes import Scheme
from mcq.models import KeyVersion
from mcq.option_edits import OptionEditValidator, match_options
from tutormark.accounts.models import User
from tutormark.courses.forms.fields import TextField
from tutormark.courses.models import Question

LONGEST = 5000
FIRST_ROWS = 4
TRUE_FALSE = ["True", "False"]


class SchemeField(forms.TypedChoiceField):
    """Drawn by mcq/schemes.html, each scheme with its worked example."""

    rows = [(scheme, *words, wording.worked_example(scheme)) for scheme, words in wording.SCHEMES.items()]

    def __init__(self) -> None:
        super().__init__(choices=[row[:2] for row in self.rows], coerce=Scheme, initial=Scheme.ALL_OR_NOTHING)


class OptionForm(forms.Form):
    # What it had when the page was drawn.
    letter = forms.CharField(required=False, widget=forms.HiddenInput)
    is_right = forms.BooleanField(required=False, widget=forms.CheckboxInput({"aria-label": gettext_lazy("Right")}))
    text = TextField(rows=1, max_length=LONGEST, required=False, attrs={"aria-label": gettext_lazy("Option")})
    feedback = TextField(
        rows=1,
        max_length=LONGEST,
        required=False,
        attrs={"aria-label": gettext_lazy("Feedback"), "placeholder": gettext_lazy("Feedback")},
    )


OptionFormSet = forms.formset_factory(OptionForm, extra=0, max_num=MOST_OPTIONS, validate_max=True)


class KeyEditor(forms.Form):
    template_name = "mcq/editor.html"

    style = forms.TypedChoiceField(
        label=pgettext_lazy("how they answer", "Learners"),
        choices=list(wording.STYLES.items()),
        coerce=Style,
        initial=Style.SINGLE,
        widget=forms.RadioSelect,
    )
    scheme = SchemeField()
    shuffles = forms.BooleanField(label=gettext_lazy("Shuffle the options for each attempt"), required=False)

    def __init__(self, version: KeyVersion | None, data: QueryDict | None) -> None:
        super().__init__(data, initial=vars(version.key) if version else None)
        self.version = version
        self.old = {option.letter: option for option in version.key.options} if version else {}
        rows = [vars(option) for option in self.old.values()] or [{}] * FIRST_ROWS
        self.options = OptionFormSet(data, initial=rows, prefix="option")

    @property
    def has_feedback(self) -> bool:
        return any(row["feedback"].value() for row in self.options)

    def clean(self) -> None:
        if not self.options.is_valid():
            raise forms.ValidationError(
                list(self.options.non_form_errors()) or [_("Correct the options marked below.")]
            )
        if self.errors:
            return
        style = self.cleaned_data["style"]
        rows = self._rows(style)
        if len(rows) < 2:
            raise forms.ValidationError(_("Write at least two options."))
        if len({row["text"] for row in rows}) < len(rows):
            raise forms.ValidationError(_("Two options have the same words. Remove one."))
        if not any(row["is_right"] for row in rows):
            raise forms.ValidationError(_("Tick the option that is right."))
        matches = match_options(list(self.old.values()), [(row["letter"], row["text"]) for row in rows])
        validator = OptionEditValidator(self.version) if self.version else None
        if validator and validator.is_in_use:
            self._validate_letters(rows)
            key = self._build_key(rows, matches, validator.assign_letters(matches))
            validator.validate(key)
        else:
            key = self._build_key(rows, matches, list(ascii_uppercase[: len(rows)]))
        self.key = self._without_stale_values(key)

    def _rows(self, style: Style) -> list[dict[str, Any]]:
        blank = {"letter": "", "is_right": False, "text": "", "feedback": ""}
        rows = [blank | row for row in self.options.cleaned_data]
        if style == Style.TRUE_FALSE:
            return [row | {"text": text} for row, text in zip(rows, TRUE_FALSE, strict=False)]
        if any(row["is_right"] and not row["text"] for row in rows):
            raise forms.ValidationError(_("An option that is ticked as right has no words."))
        return [row for row in rows if row["text"]]

    def _validate_letters(self, rows: list[dict[str, Any]]) -> None:
        letters = [row["letter"] for row in rows if row["letter"]]
        if len(set(letters)) < len(letters) or not set(letters) <= self.old.keys():
            raise forms.ValidationError(_("Someone has changed the options since you opened this page. Open it again."))

    def _build_key(self, rows: list[dict[str, Any]], matches: list[Option | None], letters: list[str]) -> Key:
        style = self.cleaned_data["style"]
        shuffles = self.cleaned_data["shuffles"] and style != Style.TRUE_FALSE
        return Key(style, tuple(map(self._option, rows, matches, letters)), self.cleaned_data["scheme"], shuffles)

    def _option(self, row: dict[str, Any], old: Option | None, letter: str) -> Option:
        """An expert's values stay with an option for as long as it stays right or wrong."""
        values = old.values if old and old.is_right == row["is_right"] else {}
        return Option(letter, row["text"], row["is_right"], row["feedback"], values)

    def _without_stale_values(self, key: Key) -> Key:
        """A multi-select question's fractions hold only as a set."""
        if self.version and (key.is_multi or self.version.key.is_multi) and not self._is_scored_as_before(key):
            return replace(key, options=tuple(replace(option, values={}) for option in key.options))
        return key

    def _is_scored_as_before(self, key: Key) -> bool:
        keys = [key, self.version.key] if self.version else []
        return len({(key.style, key.scheme, frozenset(key.letters), frozenset(key.right)) for key in keys}) == 1

    def save(self, question: Question, by: User) -> None:
        proposal = self.version.proposal if self.version and self._is_scored_as_before(self.key) else None
        marking.save_key(question, self.key, by, None if proposals.is_outdated(proposal, self.key) else proposal)
