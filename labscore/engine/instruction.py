"""Leading a learner through a procedure, one move at a time."""

from dataclasses import dataclass

from labscore.engine.procedure import Control, Value
from labscore.engine.replay import BaseBench


@dataclass(frozen=True)
class Instruction:
    text: str
    control: Control
    # None where any move will do.
    value: Value | None
    # True if the control is already at `value`.
    is_confirmation: bool = False

    @property
    def hint(self) -> str:
        if self.value is None:
            return f"Move “{self.control.name}”."
        if self.is_confirmation:
            return f"Confirm that “{self.control.name}” is at {self.control.shown(self.value)}."
        return f"Set “{self.control.name}” to {self.control.shown(self.value)}."


def next_instruction(bench: BaseBench) -> Instruction | None:
    """None once every step is done and everything is put back."""
    for step in bench.procedure.working_order:
        if bench.reached[step.id] == 1:
            continue
        for name, value in step.only_while.items():
            if bench.state[name] != value:
                return Instruction(step.text, bench.procedure.controls[name], value)
        is_there = bench.state[step.control.name] == step.target
        if is_there and not bench.accepts_confirmations:
            return Instruction(step.text, step.control, None)
        return Instruction(step.text, step.control, step.target, is_confirmation=is_there)
    return next((Instruction("Tidy up", control, control.put_back) for control in reversed(bench.left_out)), None)
