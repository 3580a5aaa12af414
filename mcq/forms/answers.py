"""What a learner ticks."""

import random
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from mcq import wording
from mcq.engine.keys import Key, Option


def as_shown(key: Key, question_id: int, attempt_id: int) -> list[Option]:
    """Shuffled, if at all, in one way for the whole of an attempt."""
    options = wording.options_of(key)
    if key.shuffles:
        random.Random(f"{attempt_id} {question_id}").shuffle(options)
    return options


class TicksWidget(forms.Widget):
    template_name = "mcq/ticks.html"

    def __init__(self, options: Sequence[Option], is_multi: bool) -> None:
        super().__init__()
        self.options, self.is_multi = options, is_multi

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"options": self.options, "is_multi": self.is_multi}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        return "".join(data.getlist(name))

    def id_for_label(self, id_: str) -> str:
        return ""


class TicksField(forms.Field):
    """Cleans to the ticked letters, in the order of the current `key`. `options` are those that the learner sees."""

    def __init__(self, key: Key, options: Sequence[Option], *, is_multi: bool) -> None:
        super().__init__(required=False, widget=TicksWidget(options, is_multi))
        self.key = key

    def to_python(self, value: Any) -> str:
        if not set(value) <= set(self.key.letters):
            raise forms.ValidationError(_("This question's options have changed. Reload the page and choose again."))
        if len(set(value)) > 1 and not self.key.is_multi:
            raise forms.ValidationError(_("Choose only one option."))
        return self.key.in_order(value)
