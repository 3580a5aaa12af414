"""The expert's table: a question's relevance to each area, and each option's value."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from mcq import keys
from mcq.engine.judge import OVERALL
from mcq.engine.keys import Key, Option
from mcq.engine.schemes import LEEWAY, Scheme, even_fractions
from tutormark.courses.forms.assessments import RelevanceFields
from tutormark.courses.forms.fields import FigureField
from tutormark.courses.models import Question
from tutormark.courses.totals import figure, percent


def share_field(label: str, placeholder: str = "", *, lowest: int = 0, required: bool = False) -> FigureField:
    out_of_range = _("%(label)s must be from %(lowest)s to 1.") % {"label": label, "lowest": lowest}
    return FigureField(
        label=label,
        min_value=lowest,
        max_value=1,
        decimal_places=7,
        required=required,
        error_messages=dict.fromkeys(["min_value", "max_value", "invalid"], out_of_range.replace("%", "%%")),
        widget=forms.NumberInput({"aria-label": label, "placeholder": placeholder, "step": "any"}),
    )


class ValuesForm(RelevanceFields):
    def __init__(self, question: Question, key: Key, data: QueryDict | None) -> None:
        super().__init__(data)
        self.add_relevance_fields(question)
        self.question, self.old = question, key
        # Not rendered. It puts the options, which the values belong to, into the form's version.
        options = "\n".join(f"{option.letter}. {option.text}{' ✓' * option.is_right}" for option in key.options)
        self.fields["options"] = forms.CharField(label=_("Options"), initial=options, disabled=True)
        self.has_fractions = key.is_multi and key.scheme == Scheme.FRACTIONS
        self.even = even_fractions(key.letters, set(key.right))
        self.criteria = {OVERALL: _("overall")} if self.has_fractions or not key.is_multi else {}
        if not key.is_multi:
            self.criteria |= {str(area.pk): area.name for area in self.areas.values()}
        relevance = keys.relevance_of(question)
        for option in key.options:
            earned = key.score(option.letter, relevance)
            overall = self.even[option.letter] if key.is_multi else earned.overall
            for criterion, name in self.criteria.items():
                label = _("The value of %(letter)s (%(name)s)") % {"letter": option.letter, "name": name}
                # An empty box shows what stands in for it.
                plain = overall if criterion == OVERALL else option.plain_value
                # Only an imported key takes marks away for a single choice, and it stays as it is.
                lowest = -1 if key.is_multi or option.plain_value < 0 else 0
                field = share_field(label, figure(percent(plain) / 100), lowest=lowest)
                field.initial = Decimal(option.values[criterion]) if criterion in option.values else None
                self.fields[f"value_{option.letter}_{criterion}"] = field

    @property
    def rows(self) -> list[tuple[Option, list[forms.BoundField]]]:
        return [(each, [self[f"value_{each.letter}_{name}"] for name in self.criteria]) for each in self.old.options]

    @property
    def key(self) -> Key:
        return replace(self.old, options=tuple(replace(each, values=self._values(each)) for each in self.old.options))

    def _values(self, option: Option) -> dict[str, str]:
        """None is kept for an irrelevant area."""
        relevant = {OVERALL, *(str(area.pk) for area, level in self.relevance.items() if level)}
        given = {each: self.cleaned_data[f"value_{option.letter}_{each}"] for each in self.criteria if each in relevant}
        return {criterion: figure(value) for criterion, value in given.items() if value is not None}

    def clean(self) -> None:
        # An imported key may break these rules, and its question's areas can still be changed.
        if self.errors or not self.has_fractions or self.key == self.old:
            return
        worth = {each.letter: Fraction(each.values.get(OVERALL, self.even[each.letter])) for each in self.key.options}
        for letter, fraction in worth.items():
            if not (fraction > 0 if letter in self.old.right else fraction < 0):
                raise forms.ValidationError(
                    _(
                        "Option %(letter)s: a right option must add something and a wrong one take something "
                        "away, or ticking everything would earn full marks."
                    )
                    % {"letter": letter}
                )
        if not 1 - LEEWAY <= sum(worth[letter] for letter in self.old.right) <= 1 + LEEWAY:
            raise forms.ValidationError(_("The right options' values must total 1."))
