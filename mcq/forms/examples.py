"""An expert's scores for one pattern."""

from collections.abc import Mapping
from decimal import Decimal

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from mcq.engine.judge import OVERALL
from mcq.engine.keys import Key
from mcq.forms.values import share_field
from mcq.models import Example
from tutormark.courses.totals import figure


class ExampleForm(forms.Form):
    # The example that the expert saw for this pattern, if any.
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)
    # The letters that the page showed as right.
    seen_right = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, key: Key, criteria: Mapping[str, str], earlier: Example | None, data: QueryDict | None) -> None:
        scores = {name: Decimal(score) for name, score in earlier.scores.items()} if earlier and earlier.scores else {}
        super().__init__(data, initial={"seen": earlier.pk if earlier else None, "seen_right": key.right, **scores})
        self.key = key
        self.criteria = criteria
        for criterion, name in criteria.items():
            self.fields[criterion] = (
                share_field(name, _("the same")) if criterion != OVERALL else share_field(name, required=True)
            )
        self.fields[OVERALL].widget.attrs["autofocus"] = True

    def clean(self) -> None:
        if set(self.cleaned_data.get("seen_right") or self.key.right) != set(self.key.right):
            self.data = {name: self.data[name] for name in self.data} | {"seen_right": self.key.right}
            raise forms.ValidationError(
                _("The key was corrected while you had this open. Check your scores against it, and save again.")
            )

    @property
    def scores(self) -> dict[str, str]:
        return {each: figure(score) for each in self.criteria if (score := self.cleaned_data[each]) is not None}
