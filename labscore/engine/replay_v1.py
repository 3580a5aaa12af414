"""Version 1 of the rules for moves, which scored the sessions of 0.1.0. Any change here moves stored marks."""

from collections.abc import Iterable, Sequence

from labscore.engine.procedure import Control, Procedure, Step, Value
from labscore.engine.replay import BaseBench, Event


class BenchV1(BaseBench):
    """A step's value follows its control, but is kept when the control moves toward a later target or `put_back`."""

    def __init__(self, procedure: Procedure, events: Iterable[Event] = ()) -> None:
        self._kept = dict.fromkeys(procedure.steps, 0.0)
        super().__init__(procedure, events)

    def _apply_moves(self, control: Control, events: Sequence[Event]) -> None:
        for event in events:
            if event.value != self.state[control.name]:
                self._move(control, event.value)
                self._add_adjustment_moment(event, f"{control.name}: {control.shown(event.value)}")

    def _move(self, control: Control, value: Value) -> None:
        before, self.state[control.name] = self.state[control.name], value
        later_targets = [] if control.put_back is None else [control.put_back]
        worth = []
        for step in reversed(list(self.procedure.steps.values())):
            if step.control is control and step.heeds(self.state):
                if any(_nears(before, value, elsewhere) for elsewhere in later_targets if elsewhere != step.target):
                    self._kept[step.id] = self.reached[step.id]
                worth.append((step, max(self._kept[step.id], step.worth(value))))
                later_targets += [] if step.target is None else [step.target]
            elif control.name in step.only_while:
                later_targets.append(step.only_while[control.name])
                self._kept[step.id] = self.reached[step.id]
                # Its control was put on the target beforehand, as in focusing and then looking.
                if step.heeds(self.state) and step.target == self.state[step.control.name] != step.control.start:
                    worth.append((step, 1.0))
        earlier: list[tuple[Step, float]] = []
        for step, reached in reversed(worth):
            was = self.reached[step.id]
            if step.id in self._begun or not any(self._explains(*other, step) for other in earlier):
                self._set_step_value(step, reached)
            earlier.append((step, was))

    def _explains(self, earlier: Step, was: float, later: Step) -> bool:
        """Whether a move was for an earlier step on the same control, and so is no early start on the later one."""
        if earlier.control is not later.control:
            return False
        value = self.state[later.control.name]
        if earlier.target is None:
            return was < 1 and value != later.target and not self._begun.keys() >= set(later.after)
        return earlier.worth(value) > later.worth(value) or (was < 1 and earlier.worth(value) == later.worth(value))


def _nears(before: Value, after: Value, target: Value) -> bool:
    if isinstance(before, str) or isinstance(after, str) or isinstance(target, str):
        return after == target
    return abs(after - target) < abs(before - target)
