"""The current rules for moves: a step is scored by the last setting that is attributed to it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from labscore.engine.attribution import Adjustment, Progress, Setting, find_confirmed_goal
from labscore.engine.procedure import Control, Goal, GoalKind, Procedure
from labscore.engine.replay import BaseBench, Event


class Bench(BaseBench):
    accepts_confirmations = True

    def __init__(self, procedure: Procedure, events: Iterable[Event] = ()) -> None:
        # All four are keyed by a control's name.
        self._current_goals: dict[str, Goal] = {}
        self._last_settings = {name: Setting(None, control.start) for name, control in procedure.controls.items()}
        self._open_adjustments: dict[str, Adjustment] = {}
        self._withdrawn_goals: dict[str, Goal] = {}
        super().__init__(procedure, events)

    @property
    def settled_penalty_points(self) -> float:
        """Leave out the penalties of a slider that may only be passing the target of a later step."""
        provisional_ids = {
            goal.step.id
            for adjustment in self._open_adjustments.values()
            for goal in adjustment.initial.goals[1:]
            if goal.kind == GoalKind.STEP and goal.step.id not in adjustment.initial.begun_ids
        }
        return sum(each.step.penalty for each in self.penalties if each.step.id not in provisional_ids)

    def _apply_observation(self, event: Event) -> None:
        self._open_adjustments.clear()
        super()._apply_observation(event)

    def _apply_moves(self, control: Control, events: Sequence[Event]) -> None:
        name = control.name
        for event, following in zip(events, [*events[1:], None], strict=True):
            if event.value == self.state[name]:
                self._confirm_position(control, event)
                continue
            if name not in self._open_adjustments:
                self._open_adjustments[name] = Adjustment(control, self._get_progress(name), self._last_settings[name])
            adjustment = self._open_adjustments[name]
            adjustment.add_position(event.value)
            self.state[name] = event.value
            is_last = following is None or following.value == event.value
            if control.options or is_last:
                settings = self._apply_adjustment(adjustment)
                self._add_moment(event, f"{name}: {' → '.join(control.shown(each.position) for each in settings)}")
                continue
            # The live score showed these steps as done when the slider was here, so moving on must not take them away.
            for goal in list(self._find_preset_steps(control)):
                progress = adjustment.compute_progress()
                if progress.is_due(goal) and self._is_preset_creditable(goal, progress):
                    self.reached[goal.step.id] = 1.0

    def _get_progress(self, name: str) -> Progress:
        all_goals = self.procedure.goals[name]
        goals = [goal for goal in all_goals if goal.kind != GoalKind.STEP or goal.step.heeds(self.state)]
        values = {goal.step.id: self.reached[goal.step.id] for goal in goals if goal.kind == GoalKind.STEP}
        current = self._current_goals.get(name)
        return Progress(goals, values, self.reached, set(self._begun), current, self._has_moved_on(current))

    def _has_moved_on(self, goal: Goal | None) -> bool:
        """Return whether another step began after the step of `goal` did."""
        return goal is not None and goal.step.id in self._begun and next(reversed(self._begun)) != goal.step.id

    def _confirm_position(self, control: Control, event: Event) -> None:
        self._open_adjustments.pop(control.name, None)
        if goal := find_confirmed_goal(self._get_progress(control.name), event.value):
            with self._watch_new_steps():
                self._apply_setting(control, Setting(goal, event.value))
        self._add_moment(event, f"{control.name}: {control.shown(event.value)}, confirmed")

    def _apply_adjustment(self, adjustment: Adjustment) -> Sequence[Setting]:
        """Replace the effect of the adjustment's earlier moves with that of all its moves."""
        control, progress = adjustment.control, adjustment.compute_progress()
        with self._watch_new_steps():
            self._revert_adjustment(adjustment)
            # Steps that were credited without beginning come first, since they satisfy other steps' `after`.
            self.reached |= {id: value for id, value in progress.step_values.items() if id not in progress.begun_ids}
            for setting in progress.settings:
                self._apply_setting(control, setting)
            self.reached.update(progress.step_values)
            self._credit_preset_steps(control, progress)
        for goal in self.procedure.goals[control.name]:
            if goal.kind == GoalKind.CONDITION:
                self._open_adjustments.pop(goal.step.control.name, None)
        if control.options:
            self._open_adjustments.pop(control.name, None)
        return progress.settings

    def _revert_adjustment(self, adjustment: Adjustment) -> None:
        initial = adjustment.initial
        self.reached.update(initial.step_values)
        for step_id in initial.step_values.keys() - initial.begun_ids:
            self._begun.pop(step_id, None)
        self.penalties = [penalty for penalty in self.penalties if penalty.step.id in self._begun]
        self._current_goals.pop(adjustment.control.name, None)
        if initial.current:
            self._current_goals[adjustment.control.name] = initial.current

    def _apply_setting(self, control: Control, setting: Setting) -> None:
        name, goal = control.name, setting.goal
        self._last_settings[name] = setting
        self._withdrawn_goals.pop(name, None)
        if goal and goal.kind == GoalKind.STEP:
            self._current_goals[name] = goal
            self._set_step_value(goal.step, goal.step.worth(setting.position))
        elif goal and goal.kind == GoalKind.REST and control.put_back is None:
            current = self._current_goals.get(name)
            if current and not self._has_moved_on(current):
                self._withdrawn_goals[name] = current

    @contextmanager
    def _watch_new_steps(self) -> Iterator[None]:
        """For each step that the block begins or first credits, fix the other controls' settings where they are."""
        begun_ids, values = set(self._begun), dict(self.reached)
        yield
        if self._begun.keys() == begun_ids and self.reached == values:
            return
        for index, step in enumerate(self.procedure.working_order):
            if step.id in begun_ids or not (step.id in self._begun or self.reached[step.id] > values[step.id] == 0):
                continue
            own_name = step.control.name
            self._open_adjustments = {name: each for name, each in self._open_adjustments.items() if name == own_name}
            # A step that was reset at once, and stays reset while a later step is done, was undone and not tidied up.
            for name, goal in list(self._withdrawn_goals.items()):
                if name != own_name and goal.index < index:
                    self.reached[goal.step.id] = min(self.reached[goal.step.id], goal.step.worth(self.state[name]))
                    del self._withdrawn_goals[name]

    def _find_preset_steps(self, control: Control) -> Iterator[Goal]:
        """Yield the unfinished steps with a condition on `control` whose own control was set to the target earlier."""
        for condition in self.procedure.goals[control.name]:
            step, name = condition.step, condition.step.control.name
            if condition.kind != GoalKind.CONDITION or self.reached[step.id] == 1:
                continue
            if not (step.target == self.state[name] != step.control.start and step.heeds(self.state)):
                continue
            progress = self._get_progress(name)
            pending = [goal for goal in progress.get_later_steps() if goal.target is not None]
            next_goal = next((goal for goal in pending if not progress.is_finished(goal)), None)
            # The step must not jump over an unfinished one on its control.
            for goal in (progress.current, next_goal):
                if goal and goal.step is step:
                    yield goal

    def _is_explained(self, name: str) -> bool:
        """Return whether the position of the control `name` meets the goal that it is attributed to."""
        goal, position = self._last_settings[name]
        return goal is not None and goal.target in (position, None)

    def _is_preset_creditable(self, goal: Goal, progress: Progress) -> bool:
        """A position that was set for another goal counts for `goal` only once the learner has reached its step."""
        return progress.is_reached(goal) or not self._is_explained(goal.step.control.name)

    def _credit_preset_steps(self, control: Control, progress: Progress) -> None:
        for goal in list(self._find_preset_steps(control)):
            if not self._is_preset_creditable(goal, progress):
                continue
            if self._is_explained(goal.step.control.name):
                # The setting was made for another goal, so it is no evidence of an order fault.
                self.reached[goal.step.id] = 1.0
            else:
                self._apply_setting(goal.step.control, Setting(goal, self.state[goal.step.control.name]))
