"""A procedure: its controls, and the steps that say where each should be put."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from graphlib import TopologicalSorter

from labscore.engine.calibration.labels import Outline

Value = str | float
# The paper's constant a. Its c, 0.006 on a range of 40, is 1 / (a · 40²), which makes the far end worth 0.
FLOOR = 0.104


class Invalid(Exception):
    """A procedure or an event that can't be used. The message names the cause."""


def normalised(distance: float, reach: float) -> float:
    """The paper's normaliser: 1 on the target, falling to 0 at `reach` from it."""
    if distance >= reach:
        return float(distance == 0)
    return round((1 + FLOOR) / (1 + (distance / reach) ** 2 / FLOOR) - FLOOR, 9)


def number_in(value: object, least: float, most: float, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        found = f"the text “{value[:40]}”" if isinstance(value, str) else str(value)[:40].removesuffix(".0")
        raise Invalid(f"{what} must be a number from {least:,.10g} to {most:,.10g}, and is {found}.")
    return float(value)


@dataclass(frozen=True)
class Control:
    """A switch or a choice has `options`. A number has a range instead."""

    name: str
    type: str
    start: Value
    options: tuple[str, ...] = ()
    min: float = 0
    max: float = 0
    notch: float = 0
    unit: str = ""
    put_back: Value | None = None

    def checked(self, value: object) -> Value:
        if not self.options:
            return number_in(value, self.min, self.max, f"“{self.name}”")
        if value not in self.options:
            raise Invalid(f"“{self.name}” can be {' or '.join(self.options)}, and not “{str(value)[:40]}”.")
        return str(value)

    def from_text(self, text: str) -> Value:
        return self.checked(text if self.options else as_number(text))

    def shown(self, value: Value) -> str:
        return value if isinstance(value, str) else f"{value:.10g} {self.unit}".strip()


def as_number(text: str) -> Value:
    """Text that is no number stays as it is, for the check that follows to name."""
    try:
        return float(text)
    except ValueError:
        return text


@dataclass(frozen=True)
class Step:
    id: str
    text: str
    group: str
    weight: float
    control: Control
    # None where any move of the control will do, as in testing a knob.
    target: Value | None
    # How far from a number's target the step is worth 0. Without it, that is the end of the range on each side.
    tolerance: float | None = None
    after: tuple[str, ...] = ()
    penalty: float = 0
    # The step heeds its control only while these other controls, by name, are so.
    only_while: Mapping[str, Value] = field(default_factory=dict)

    def worth(self, value: Value) -> float:
        if self.target is None:
            return 1.0
        if isinstance(value, str) or isinstance(self.target, str):
            return float(value == self.target)
        end = self.control.max if value > self.target else self.control.min
        return normalised(abs(value - self.target), self.tolerance or abs(end - self.target))

    def heeds(self, state: Mapping[str, Value]) -> bool:
        return all(state[name] == value for name, value in self.only_while.items())


class GoalKind(Enum):
    STEP = auto()
    # A `while` condition of a step on another control.
    CONDITION = auto()
    # Where tidying up leaves the control: `put_back`, or else `start`.
    REST = auto()


@dataclass(frozen=True, eq=False)
class Goal:
    """A reason to put a control at `target`. For a REST goal, `step` is the procedure's last step."""

    kind: GoalKind
    target: Value | None
    step: Step
    # The index of `step` in working order. A REST goal comes after every step.
    index: int
    previous_step_id: str | None = None


@dataclass(frozen=True)
class Procedure:
    title: str
    minutes: float
    picture: str
    controls: Mapping[str, Control]
    steps: Mapping[str, Step]
    # The paper's external weights, by group. Empty for a flat completion rate.
    group_weights: Mapping[str, float]

    @cached_property
    def groups(self) -> dict[str, list[Step]]:
        groups: dict[str, list[Step]] = {}
        for step in self.steps.values():
            groups.setdefault(step.group, []).append(step)
        return groups

    @cached_property
    def outline(self) -> Outline:
        """Hierarchical weights are multiplied out, so both of the paper's completion rates are one weighted mean."""
        steps = self.steps.values()
        totals = {name: sum(step.weight for step in members) for name, members in self.groups.items()}
        scale = {name: weight / totals[name] for name, weight in self.group_weights.items()}
        weights = [step.weight * scale.get(step.group, 1) for step in steps]
        return Outline([step.text for step in steps], [step.group for step in steps], weights)

    @cached_property
    def to_put_back(self) -> list[Control]:
        return [control for control in self.controls.values() if control.put_back is not None]

    @cached_property
    def working_order(self) -> list[Step]:
        """The steps as listed, except that each follows those in its `after`."""
        listed_ids = list(self.steps)
        sorter = TopologicalSorter({id: step.after for id, step in self.steps.items()})
        sorter.prepare()
        ready: list[str] = []
        ordered = []
        while ready := sorted([*ready, *sorter.get_ready()], key=listed_ids.index):
            sorter.done(ready[0])
            ordered.append(self.steps[ready.pop(0)])
        return ordered

    @cached_property
    def goals(self) -> dict[str, list[Goal]]:
        """Each control's goals in working order, by the control's name."""
        goals: dict[str, list[Goal]] = {name: [] for name in self.controls}
        steps = self.working_order
        for index, step in enumerate(steps):
            previous_id = steps[index - 1].id if index else None
            goals[step.control.name].append(Goal(GoalKind.STEP, step.target, step, index, previous_id))
            for name, value in step.only_while.items():
                goals[name].append(Goal(GoalKind.CONDITION, value, step, index))
        for name, control in self.controls.items():
            rest = control.start if control.put_back is None else control.put_back
            goals[name].append(Goal(GoalKind.REST, rest, steps[-1], len(steps)))
        return goals

    def step(self, id: str) -> Step:
        if id not in self.steps:
            raise Invalid(f"There is no step “{id[:60]}”. The steps are {', '.join(self.steps)}.")
        return self.steps[id]

    def control(self, name: str) -> Control:
        if name not in self.controls:
            raise Invalid(f"There is no control “{name[:60]}”. The controls are {', '.join(self.controls)}.")
        return self.controls[name]
