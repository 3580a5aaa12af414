"""Reading a procedure from its JSON form, which docs/labs.md describes. Every way of making one ends here."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from labscore.engine.procedure import Control, Invalid, Procedure, Step, number_in

MOST_BYTES = 200_000
MOST_STEPS = 60
MOST_GROUPS = 12
MOST_OPTIONS = 20
LARGEST = 1e9
TYPES = ("switch", "choice", "number")
# The controls that each picture draws, and their types.
PICTURES = {
    "": {},
    "microscope": {
        **dict.fromkeys(["Plug", "Light switch", "Specimen", "Eyepieces"], "switch"),
        **dict.fromkeys(["Light intensity", "Iris", "Condenser", "Coarse focus", "Fine focus"], "number"),
        **dict.fromkeys(["Stage knob", "Specimen holder knob"], "number"),
        "Lens": "choice",
    },
}
# A table of sessions has these columns beside the steps'.
RESERVED = {"sessionid", "expert", "score", "level"}


def load(data: bytes) -> dict[str, Any]:
    """A file's definition, checked."""
    if len(data) > MOST_BYTES:
        raise Invalid(f"A procedure's file can have at most {MOST_BYTES // 1000} kB.")
    try:
        definition = json.loads(data, object_pairs_hook=_build_object)
    except json.JSONDecodeError as error:
        raise Invalid(f"This is not JSON: {error.msg.lower()} at line {error.lineno}, column {error.colno}.") from None
    except (ValueError, RecursionError):
        raise Invalid("This can't be read as JSON. Save it as UTF-8 text.") from None
    parse(definition)
    return definition


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Raise `Invalid` for a repeated key, of which `json` would keep only the last value."""
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise Invalid(f"The key “{repeated[0][:40]}” appears twice in one object.")
    return dict(pairs)


def parse(definition: object) -> Procedure:
    whole = _fields(definition, ["title", "controls", "groups"], ["minutes", "picture"])
    controls: dict[str, Control] = {}
    for number, entry in enumerate(_list(whole["controls"], "controls", MOST_STEPS), start=1):
        with _place(f"Control {number}"):
            control = _control(entry)
            if controls.setdefault(control.name, control) is not control:
                raise Invalid(f"Two controls are named “{control.name}”.")
    minutes = number_in(whole.get("minutes", 15), 0.1, 1440, "The minutes allowed")
    procedure = Procedure(_text(whole["title"], "title"), minutes, _picture(whole, controls), controls, {}, {})

    steps: list[Step] = []
    weights: dict[str, float | None] = {}
    for number, entry in enumerate(_list(whole["groups"], "groups", MOST_GROUPS), start=1):
        with _place(f"Group {number}"):
            group = _fields(entry, ["name", "steps"], ["weight"])
            if (name := _text(group["name"], "name", 80)) in weights:
                raise Invalid(f"Two groups are named “{name}”. Keep a group's steps together.")
            weights[name] = _weight(group["weight"]) if "weight" in group else None
            entries = _list(group["steps"], "steps", MOST_STEPS)
        for each in entries:
            with _place(f"Step {len(steps) + 1}"):
                steps.append(_step(each, name, procedure))
    _check_names(steps)
    _check_order(steps)
    return replace(procedure, steps={step.id: step for step in steps}, group_weights=_group_weights(weights, steps))


def _control(entry: object) -> Control:
    given = _fields(entry, ["name", "type"], ["options", "min", "max", "notch", "unit", "start", "put_back"])
    name, kind = _text(given["name"], "name", 60), given["type"]
    if kind not in TYPES:
        raise Invalid("The type must be switch, choice or number.")
    if kind == "number":
        least = number_in(given.get("min", 0), -LARGEST, LARGEST, "The lowest value")
        most = number_in(given.get("max", 100), -LARGEST, LARGEST, "The highest value")
        if most <= least:
            raise Invalid("The highest value must be above the lowest.")
        notch = number_in(given.get("notch", (most - least) / 100), (most - least) / 1e6, most - least, "The notch")
        unit = _text(given["unit"], "unit", 20) if "unit" in given else ""
        control = Control(name, kind, least, min=least, max=most, notch=notch, unit=unit)
    else:
        listed = _list(given.get("options", ["Off", "On"] if kind == "switch" else []), "options", MOST_OPTIONS)
        options = tuple(dict.fromkeys(_text(option, "option", 60) for option in listed))
        if len(options) < 2 or (kind == "switch" and len(options) > 2):
            raise Invalid(f"A {kind} needs {'exactly' if kind == 'switch' else 'at least'} two different options.")
        control = Control(name, kind, options[0], options)
    put_back = control.checked(given["put_back"]) if "put_back" in given else None
    return replace(control, start=control.checked(given.get("start", control.start)), put_back=put_back)


def _step(entry: object, group: str, procedure: Procedure) -> Step:
    given = _fields(entry, ["id", "text", "control"], ["weight", "target", "tolerance", "after", "penalty", "while"])
    control = procedure.control(_text(given["control"], "control"))
    if not isinstance(conditions := given.get("while", {}), dict):
        raise Invalid("“while” must give a value for each of some controls.")
    if control.name in conditions:
        raise Invalid(f"It can't wait on its own control, “{control.name}”.")
    after = _list(given["after"], "after", MOST_STEPS) if given.get("after") else []
    return Step(
        id=_text(given["id"], "id", 40),
        text=_text(given["text"], "text"),
        group=group,
        weight=_weight(given.get("weight", 1)),
        control=control,
        target=_target(control, given["target"]) if "target" in given else None,
        tolerance=number_in(given["tolerance"], 1e-9, LARGEST, "The tolerance") if "tolerance" in given else None,
        after=tuple(_text(id, "earlier step") for id in after),
        penalty=number_in(given.get("penalty", 1 if after else 0), 0, 1000, "The penalty"),
        only_while={name: procedure.control(name).checked(value) for name, value in conditions.items()},
    )


def _target(control: Control, given: object) -> str | float:
    target = control.checked(given)
    if isinstance(target, float) and abs((notches := (target - control.min) / control.notch) - round(notches)) > 1e-6:
        raise Invalid(
            f"“{control.name}” moves by {control.notch:g}, so it can't reach {target:g}. Give it a finer notch."
        )
    return target


def _check_names(steps: list[Step]) -> None:
    if len(steps) > MOST_STEPS:
        raise Invalid(f"There are {len(steps)} steps, and the limit is {MOST_STEPS}.")
    taken = set(RESERVED)
    for step in steps:
        if not re.fullmatch(r"[^\W_][\w-]*", step.id):
            raise Invalid(f"The step id “{step.id}” may hold only letters, digits, hyphens and underscores.")
        # As a table's reader compares headings.
        if (plain := re.sub(r"[-_]", "", step.id.casefold())) in taken:
            raise Invalid(f"The step id “{step.id}” is taken, by another step or by a column of a table of sessions.")
        taken.add(plain)


def _check_order(steps: list[Step]) -> None:
    earlier = {step.id: step.after for step in steps}
    for step in steps:
        if unknown := [id for id in step.after if id not in earlier]:
            raise Invalid(f"Step “{step.id}” comes after “{unknown[0]}”, and there is no such step.")
    try:
        TopologicalSorter(earlier).prepare()
    except CycleError as error:
        raise Invalid(f"These steps wait for each other in a circle: {' → '.join(error.args[1])}.") from None


def _group_weights(weights: dict[str, float | None], steps: list[Step]) -> dict[str, float]:
    given = {name: weight for name, weight in weights.items() if weight is not None}
    if not any(step.weight for step in steps):
        raise Invalid("The steps' weights sum to zero. Give at least one step a weight.")
    if given and len(given) < len(weights):
        raise Invalid("Give every group a weight, or none of them.")
    if given and not any(given.values()):
        raise Invalid("The groups' weights sum to zero. Give at least one group a weight.")
    for name in given:
        if not any(step.weight for step in steps if step.group == name):
            raise Invalid(f"The weights of the steps in “{name}” sum to zero.")
    return given


def _picture(whole: dict[str, Any], controls: dict[str, Control]) -> str:
    if not isinstance(picture := whole.get("picture", ""), str) or picture not in PICTURES:
        raise Invalid("The only picture is “microscope”.")
    for name, kind in PICTURES[picture].items():
        if name not in controls or controls[name].type != kind:
            raise Invalid(f"The {picture} picture needs a {kind} named “{name}”. Add that, or choose no picture.")
    return picture


def _weight(given: object) -> float:
    return number_in(given, 0, 1e6, "The weight")


def _fields(entry: object, required: Sequence[str], optional: Sequence[str]) -> dict[str, Any]:
    """A null counts as left out."""
    if not isinstance(entry, dict):
        raise Invalid(f"This must be an object with {', '.join(required)}.")
    given = {key: value for key, value in entry.items() if value is not None}
    if unknown := [key for key in given if key not in (*required, *optional)]:
        raise Invalid(f"“{unknown[0][:40]}” is unknown here. The keys are {', '.join([*required, *optional])}.")
    if missing := [key for key in required if key not in given]:
        raise Invalid(f"“{missing[0]}” is missing.")
    return given


def _list(given: object, what: str, most: int) -> list:
    if not isinstance(given, list) or not 1 <= len(given) <= most:
        raise Invalid(f"The {what} must be a list of 1 to {most}.")
    return given


def _text(given: object, what: str, longest: int = 200) -> str:
    if not isinstance(given, str) or not 1 <= len(text := " ".join(given.split())) <= longest:
        raise Invalid(f"The {what} must be text of 1 to {longest} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise Invalid(f"The {what} holds a control character. Type it again.")
    return text


@contextmanager
def _place(name: str) -> Iterator[None]:
    try:
        yield
    except Invalid as problem:
        raise Invalid(f"{name}: {problem}") from None
