"""Playing a session's events through its procedure."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from labscore.engine.procedure import Control, Invalid, Procedure, Step, Value, number_in


class Act(StrEnum):
    # A control was put to a value. If it was already there, the learner confirmed its position.
    MOVE = "move"
    # Someone who watched says how well a step was done, from 0 to 1.
    REPORT = "report"
    # Someone who watched says that a control was left out (1), or put back after all (0).
    LEAVE = "leave"


class Event(NamedTuple):
    act: str
    subject: str
    value: Value
    # Since the session began.
    seconds: float = 0


def checked(procedure: Procedure, act: str, subject: str, value: object) -> Value:
    if act == Act.MOVE:
        return procedure.control(subject).checked(value)
    if act == Act.REPORT:
        return number_in(value, 0, 1, f"The value of step “{procedure.step(subject).id}”")
    if act == Act.LEAVE and procedure.control(subject).put_back is not None:
        return number_in(value, 0, 1, f"Whether “{subject}” was left out")
    raise Invalid(f"“{subject[:60]}” has no state to be put back to.")


@dataclass(frozen=True)
class Moment:
    """What was just done, and every step's value after it."""

    seconds: float
    words: str
    values: list[float]


@dataclass(frozen=True)
class Penalty:
    step: Step
    before: list[Step]


class BaseBench(ABC):
    """The state after some events. Each version of the rules has a subclass, which decides what moves earn."""

    accepts_confirmations = False

    def __init__(self, procedure: Procedure, events: Iterable[Event] = ()) -> None:
        self.procedure = procedure
        self.state = {name: control.start for name, control in procedure.controls.items()}
        self.reached = dict.fromkeys(procedure.steps, 0.0)
        self.penalties: list[Penalty] = []
        self.timeline: list[Moment] = []
        # The ids of the steps whose order has been judged, in that order.
        self._begun: dict[str, None] = {}
        self._reported: set[str] = set()
        self._seen_left_out: dict[str, bool] = {}
        self._last: Event | None = None
        for (act, subject), run in groupby(events, key=lambda event: event[:2]):
            if act == Act.MOVE:
                self._apply_moves(procedure.controls[subject], list(run))
            else:
                for event in run:
                    self._apply_observation(event)

    @abstractmethod
    def _apply_moves(self, control: Control, events: Sequence[Event]) -> None:
        """Apply consecutive MOVE events of `control`."""

    def _apply_observation(self, event: Event) -> None:
        if event.act == Act.REPORT:
            step, value = self.procedure.steps[event.subject], float(event.value)
            self._reported.add(step.id)
            self._set_step_value(step, value)
            words = step.text + ("" if value == 1 else f" ({value:.0%})")
        else:
            self._seen_left_out[event.subject] = bool(event.value)
            words = f"{event.subject}: {'left out' if event.value else 'put back'}"
        self._add_adjustment_moment(event, words)

    def _add_adjustment_moment(self, event: Event, words: str) -> None:
        """Add a moment to the timeline. It replaces the last one if both set the same subject to a number."""
        if self._last and self._last[:2] == event[:2] and not isinstance(event.value, str):
            self.timeline.pop()
        self._add_moment(event, words)
        self._last = event

    def _add_moment(self, event: Event, words: str) -> None:
        self.timeline.append(Moment(event.seconds, words, list(self.reached.values())))
        self._last = None

    def _is_attempted(self, step_id: str) -> bool:
        return step_id in self._begun or self.reached[step_id] > 0

    def _set_step_value(self, step: Step, value: float) -> None:
        """Order is judged once, when a step first earns anything."""
        self.reached[step.id] = value
        if value and step.id not in self._begun:
            self._begun[step.id] = None
            skipped = [self.procedure.steps[id] for id in step.after if not self._is_attempted(id)]
            if skipped and step.penalty:
                self.penalties.append(Penalty(step, skipped))
        elif not value and step.id in self._reported:
            # A report of 0 takes a mistaken tick back, with what it cost.
            self._begun.pop(step.id, None)
            self.penalties = [penalty for penalty in self.penalties if penalty.step is not step]

    @property
    def settled_penalty_points(self) -> float:
        """The penalty points that no further move can take back."""
        return self.penalty_points

    @property
    def penalty_points(self) -> float:
        return sum(penalty.step.penalty for penalty in self.penalties)

    @property
    def left_out(self) -> list[Control]:
        return [
            control
            for control in self.procedure.to_put_back
            if self._seen_left_out.get(control.name, self.state[control.name] != control.put_back)
        ]

    @property
    def resetting_rate(self) -> float:
        return 1 - len(self.left_out) / max(1, len(self.procedure.to_put_back))

    @property
    def as_left(self) -> list[float]:
        """The steps' values as the paper reads them: from where the controls are now, with nothing kept."""
        return [
            self.reached[id]
            if id in self._reported or not self._is_attempted(id)
            else step.worth(self.state[step.control.name]) * step.heeds(self.state)
            for id, step in self.procedure.steps.items()
        ]
