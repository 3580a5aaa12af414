"""The page on which a tutor writes a procedure. It only translates: `engine.definition` does the checking."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import count, groupby
from typing import TYPE_CHECKING, Any

from django import forms
from django.forms.formsets import DELETION_FIELD_NAME
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labscore.engine import definition as definitions
from labscore.engine.procedure import Invalid, Procedure, Value, as_number
from tutormark.courses.forms.fields import QuickSelect

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise as StrOrPromise

TYPE_NAMES = {"switch": gettext_lazy("Switch"), "choice": gettext_lazy("Choice"), "number": gettext_lazy("Number")}
PICTURE_NAMES = {"": gettext_lazy("None"), "microscope": gettext_lazy("Microscope")}


def _box(label: "StrOrPromise", hint: "StrOrPromise" = "", **attrs: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.TextInput({"placeholder": hint, **attrs}))


def _number(label: "StrOrPromise", hint: "StrOrPromise" = "") -> forms.FloatField:
    return forms.FloatField(label=label, required=False, widget=forms.NumberInput({"placeholder": hint}))


class RowForm(forms.Form):
    """A row is left out only if it is blank or its Remove box is ticked."""

    required_field: str
    required_message: "StrOrPromise"

    def get_values(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name in self.base_fields and value not in ("", None)
        }

    def clean(self) -> None:
        # The `type` menu always has a value.
        if (names := self.get_values().keys() - {"type"}) and self.required_field not in names:
            self.add_error(self.required_field, self.required_message)


class RowFormSet(forms.BaseFormSet):
    def add_fields(self, form: forms.Form, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields[DELETION_FIELD_NAME].label = _("Remove")

    def get_rows(self) -> list[dict[str, Any]]:
        """Return the non-empty values of each row that is neither blank nor removed."""
        rows = [(form.required_field, form.get_values()) for form in self if form not in self.deleted_forms]
        return [values for required_field, values in rows if required_field in values]


class ControlForm(RowForm):
    required_field = "name"
    required_message = gettext_lazy("Name this control, or tick Remove.")

    name = _box(gettext_lazy("Control"), gettext_lazy("Hot plate"))
    type = forms.ChoiceField(
        label=gettext_lazy("Type"),
        choices=[(each, TYPE_NAMES[each]) for each in definitions.TYPES],
        required=False,
        widget=QuickSelect,
    )
    options = _box(gettext_lazy("Options"), gettext_lazy("Off; On"))
    min = _number(gettext_lazy("From"), "0")
    max = _number(gettext_lazy("To"), "100")
    notch = _number(gettext_lazy("Notch"))
    unit = _box(gettext_lazy("Unit"))
    start = _box(gettext_lazy("Starts at"))
    put_back = _box(gettext_lazy("Put back to"))


class StepForm(RowForm):
    required_field = "text"
    required_message = gettext_lazy("Say what this step is, or tick Remove.")

    group = _box(gettext_lazy("Group"), gettext_lazy("As above"))
    text = _box(gettext_lazy("Step"), gettext_lazy("Turn the hot plate on"))
    control = _box(gettext_lazy("Control"), list="control-names")
    target = _box(gettext_lazy("Target"), gettext_lazy("Any move"))
    weight = _number(gettext_lazy("Weight"), "1")
    id = _box(gettext_lazy("Id, for tables and simulators"))
    after = _box(gettext_lazy("Comes after these ids"), "step1; step2")
    penalty = _number(gettext_lazy("Penalty points"), "1")
    tolerance = _number(gettext_lazy("Worth 0 this far off"))
    only_while = _box(gettext_lazy("Counts only while"), gettext_lazy("Lid = Closed; Fan = On"))


class ProcedureForm(forms.Form):
    title = forms.CharField(label=gettext_lazy("Title"), max_length=200)
    minutes = forms.FloatField(label=gettext_lazy("Minutes allowed"), initial=15)
    picture = forms.ChoiceField(
        label=gettext_lazy("Picture"),
        choices=[(name, PICTURE_NAMES[name]) for name in definitions.PICTURES],
        required=False,
    )
    group_weights = forms.CharField(
        label=gettext_lazy("Group weights"),
        required=False,
        help_text=gettext_lazy(
            "Optional, as “Weigh = 2; Dissolve = 1”. Steps' weights then count only within their group."
        ),
    )

    def __init__(self, procedure: Procedure | None, data: QueryDict | None) -> None:
        whole, controls, steps = _as_typed(procedure) if procedure else ({}, [], [])
        super().__init__(data, initial=whole)
        options: dict[str, Any] = {"formset": RowFormSet, "extra": 0 if procedure else 2, "can_delete": True}
        self.controls: Any = forms.formset_factory(ControlForm, **options)(data, prefix="control", initial=controls)
        self.steps: Any = forms.formset_factory(StepForm, **options)(data, prefix="step", initial=steps)

    def clean(self) -> None:
        if not all([self.controls.is_valid(), self.steps.is_valid()]) or self.errors:
            formset_errors = [*self.controls.non_form_errors(), *self.steps.non_form_errors()]
            raise forms.ValidationError(formset_errors or _("Nothing is saved yet. Correct what is marked below."))
        try:
            self.definition = self._definition()
            definitions.parse(self.definition)
        except Invalid as problem:
            raise forms.ValidationError(str(problem)) from None

    def _definition(self) -> dict[str, Any]:
        controls = [_control(row) for row in self.controls.get_rows()]
        numbers = {control["name"] for control in controls if control["type"] == "number"}
        # An empty group means "as above", even where the row above is removed.
        group = _("Steps")
        for form in self.steps:
            group = form.cleaned_data["group"] = form.cleaned_data.get("group") or group
        rows = self.steps.get_rows()
        if not controls or not rows:
            raise Invalid(_("A procedure needs at least one control and one step."))
        # A removed step's id stays taken, or a step that came after it would come after the new step instead.
        taken = {form.cleaned_data.get("id") for form in self.steps}
        for number, row in enumerate(rows, start=1):
            row.setdefault("id", next(id for n in count(number) if (id := f"step{n}") not in taken))
            taken.add(row["id"])
        weights = _parse_pairs(self.cleaned_data["group_weights"])
        if unknown := weights.keys() - {row["group"] for row in rows}:
            raise Invalid(
                _("There is a weight for the group “%(unknown)s”, and no step is in it.") % {"unknown": min(unknown)}
            )
        groups = [
            {"name": name, "steps": [_step(row, numbers) for row in members]}
            | ({"weight": as_number(weights[name])} if name in weights else {})
            for name, members in groupby(rows, key=lambda row: row["group"])
        ]
        whole = {key: self.cleaned_data[key] for key in ("title", "minutes", "picture")}
        return whole | {"controls": controls, "groups": groups}


def _control(row: dict[str, Any]) -> dict[str, Any]:
    if row.setdefault("type", "switch") == "number":
        states = {key: as_number(row[key]) for key in ("start", "put_back") if key in row}
        return {key: value for key, value in row.items() if key != "options"} | states
    options = {"options": _items(row["options"])} if "options" in row else {}
    return {key: row[key] for key in ("name", "type", "start", "put_back") if key in row} | options


def _step(row: dict[str, Any], numbers: set[str]) -> dict[str, Any]:
    def typed(control: str | None, text: str) -> Value:
        return as_number(text) if control in numbers else text

    step = {key: value for key, value in row.items() if key not in ("group", "only_while")}
    if "target" in row:
        step["target"] = typed(row.get("control"), row["target"])
    if "after" in row:
        step["after"] = _items(row["after"])
    if "only_while" in row:
        step["while"] = {name: typed(name, text) for name, text in _parse_pairs(row["only_while"]).items()}
    return step


def _items(text: str) -> list[str]:
    """Commas part the items only where there is no semicolon, so that an item can hold one."""
    items = [_unescape(item) for item in _split(text, ";" if ";" in text else ",")]
    _check_distinct(items)
    return items


def _parse_pairs(text: str) -> dict[str, str]:
    pairs = []
    for item in _split(text, ";"):
        if not (match := re.fullmatch(r"((?:\\.|[^=\\])*)=(.*)", item)):
            raise Invalid(_("Write “%(item)s” as a name, an equals sign and a value.") % {"item": item.strip()})
        pairs.append((_unescape(match[1]), _unescape(match[2])))
    _check_distinct([name for name, _value in pairs])
    return dict(pairs)


def _check_distinct(names: list[str]) -> None:
    if repeated := [name for name, occurrences in Counter(names).items() if occurrences > 1]:
        raise Invalid(_("“%(name)s” is listed twice in one box. Remove one.") % {"name": repeated[0]})


def _split(text: str, separator: str) -> list[str]:
    """Split `text` at each `separator` that no backslash escapes, and drop blank items."""
    return [item for item in re.findall(rf"(?:\\.|[^{separator}])+", text) if item.strip()]


def _escape(text: str) -> str:
    return re.sub(r"([\\;=])", r"\\\1", text)


def _unescape(text: str) -> str:
    return re.sub(r"\\([\\;=])", r"\1", text.strip())


def _as_typed(procedure: Procedure) -> tuple[dict, list[dict], list[dict]]:
    whole = {
        "title": procedure.title,
        "minutes": _text(procedure.minutes),
        "picture": procedure.picture,
        "group_weights": _joined(procedure.group_weights),
    }
    controls = [
        {key: _text(getattr(control, key)) for key in ControlForm.base_fields if key != "options"}
        | {"options": "; ".join(map(_escape, control.options))}
        | (dict.fromkeys(["min", "max", "notch"], "") if control.options else {})
        for control in procedure.controls.values()
    ]
    steps = [
        {key: _text(getattr(step, key)) for key in ("group", "text", "target", "weight", "id", "tolerance")}
        | {"control": step.control.name, "after": "; ".join(step.after), "only_while": _joined(step.only_while)}
        | {"penalty": _text(step.penalty) if step.after or step.penalty else ""}
        for step in procedure.steps.values()
    ]
    return whole, controls, steps


def _text(value: Value | None) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else value or ""


def _joined(pairs: Mapping[str, Value]) -> str:
    return "; ".join(f"{_escape(name)} = {_escape(_text(value))}" for name, value in pairs.items())


class ImportForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("Import a JSON file"), widget=forms.FileInput({"accept": ".json"}))

    def clean_file(self) -> dict[str, Any]:
        file = self.cleaned_data["file"]
        try:
            return definitions.load(file.read(definitions.MOST_BYTES + 1))
        except Invalid as problem:
            raise forms.ValidationError(f"{file.name}: {problem}") from None
