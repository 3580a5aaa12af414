"""Attribute a control's moves to the goals that the learner made them for. docs/labs.md states the rule."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from labscore.engine.procedure import Control, Goal, GoalKind, Step, Value

# A step with at least this value was a serious attempt, so the learner may be leaving it for the next step.
SERIOUS_ATTEMPT_VALUE = 0.5
# After a wide miss, a leg with more stops than this on its way to the rest position is a sweep, not a correction.
MAX_CORRECTION_STOPS = 3


class Setting(NamedTuple):
    """A position at which the learner left a control, and the goal that it is attributed to, if any."""

    goal: Goal | None
    position: Value


@dataclass(frozen=True)
class Progress:
    """The state that attribution depends on, for one control."""

    # The control's goals in working order, without the steps whose conditions are false.
    goals: Sequence[Goal]
    # The values of those steps, and a live view of the bench's values for all the others.
    step_values: Mapping[str, float]
    bench_values: Mapping[str, float]
    begun_ids: Set[str]
    # The step that the control was last set for, and whether another step has begun since.
    current: Goal | None
    has_moved_on: bool
    # The settings of the open adjustment. The attributes above already include their effect.
    settings: tuple[Setting, ...] = ()

    def add_setting(self, setting: Setting) -> "Progress":
        goal, position = setting
        progress = replace(self, settings=(*self.settings, setting))
        if goal is None or goal.kind == GoalKind.REST:
            return progress
        if goal.kind == GoalKind.CONDITION:
            return progress._credit_next_steps(position, is_exact_only=True)
        # Only the step in hand can lose value.
        value = max(goal.step.worth(position), 0 if goal is self.current else self.get_value(goal.step.id))
        progress = replace(
            progress,
            step_values={**self.step_values, goal.step.id: value},
            begun_ids=self.begun_ids | {goal.step.id} if value else self.begun_ids,
            current=goal,
            has_moved_on=self.has_moved_on and goal is self.current,
        )
        return progress._credit_next_steps(position, is_exact_only=False) if goal.target is None else progress

    def _credit_next_steps(self, position: Value, *, is_exact_only: bool) -> "Progress":
        """Let a setting for a condition, or for a step with no target, also count for the step that is up next.

        That step does not begin, so its order is not judged: the learner may not have meant it.
        """
        progress = self
        for goal in self.get_later_steps():
            if not progress.is_up_next(goal):
                break
            if progress.is_improved_by(goal, position) and (goal.target in (position, None) or not is_exact_only):
                values = {**progress.step_values, goal.step.id: goal.step.worth(position)}
                progress = replace(progress, step_values=values)
            if goal.target is not None:
                break
        return progress

    def get_value(self, step_id: str) -> float:
        return self.step_values.get(step_id, self.bench_values[step_id])

    def is_attempted(self, step_id: str) -> bool:
        return step_id in self.begun_ids or self.get_value(step_id) > 0

    def is_due(self, goal: Goal) -> bool:
        """Return whether meeting `goal` now would be no order fault."""
        return goal.kind != GoalKind.STEP or all(map(self.is_attempted, goal.step.after))

    def is_reached(self, goal: Goal) -> bool:
        """Return whether `goal` is `current`, or the step before it in working order has been attempted."""
        return goal is self.current or goal.previous_step_id is None or self.is_attempted(goal.previous_step_id)

    def is_up_next(self, goal: Goal) -> bool:
        return self.is_due(goal) and self.is_reached(goal)

    def is_finished(self, goal: Goal) -> bool:
        return self.get_value(goal.step.id) == 1

    def is_improved_by(self, goal: Goal, position: Value) -> bool:
        return goal.step.worth(position) > self.get_value(goal.step.id)

    def get_current_goal(self) -> Goal | None:
        """Return `current`, unless its conditions are false."""
        return self.current if self.current in self.goals else None

    def get_later_goals(self) -> list[Goal]:
        """Return the steps after `current`, the conditions of steps that have not begun, and the rest position."""
        index = self.current.index if self.current else -1
        return [
            goal
            for goal in self.goals
            if goal.index > index or (goal.kind == GoalKind.CONDITION and not self.is_attempted(goal.step.id))
            if goal.kind != GoalKind.CONDITION or goal.step.id not in self.begun_ids
        ]

    def get_later_steps(self) -> list[Goal]:
        return [goal for goal in self.get_later_goals() if goal.kind == GoalKind.STEP]

    def get_earlier_steps(self) -> list[Goal]:
        index = self.current.index if self.current else -1
        return [goal for goal in self.goals if goal.kind == GoalKind.STEP and goal.index < index]


def find_goal(progress: Progress, position: Value) -> Goal | None:
    """Return the goal that leaving the control at `position` is attributed to."""
    return _find_exact_goal(progress, position) or _find_nearest_goal(progress, position)


def _find_exact_goal(progress: Progress, position: Value) -> Goal | None:
    """Of the goals that `position` meets exactly, prefer the first that is still ahead."""
    current = progress.get_current_goal()
    is_correction = current is not None and progress.is_improved_by(current, position)
    if current and is_correction and current.target == position:
        return current
    # A step with no target accepts any position, so it qualifies only when it is the control's next step.
    later_steps = progress.get_later_steps()
    next_steps = later_steps[:1] + [goal for goal in later_steps if not progress.is_finished(goal)][:1]
    accepting = [goal for goal in next_steps if goal.target is None and not is_correction]
    matches = [goal for goal in progress.get_later_goals() if goal.target == position or goal in accepting]
    if any(goal in next_steps and progress.is_up_next(goal) and not progress.is_finished(goal) for goal in matches):
        matches = [goal for goal in matches if goal.kind != GoalKind.CONDITION or not progress.is_finished(goal)]
    ahead = next(iter(matches), None)
    if ahead and progress.is_due(ahead):
        return ahead

    # `ahead` would be an order fault, so any reading in which the learner is still adjusting comes first.
    behind = [goal for goal in (current, *progress.get_earlier_steps()) if goal and goal.target == position]
    adjusted = [setting.goal for setting in progress.settings]
    if resumed := [goal for goal in behind if goal is current or goal in adjusted or not progress.is_finished(goal)]:
        return resumed[0]
    is_still_adjusting = current and not progress.has_moved_on and None in (current.target, ahead and ahead.target)
    if ahead and not is_still_adjusting:
        return ahead
    conditions = [goal for goal in progress.goals if goal.kind == GoalKind.CONDITION and goal.target == position]
    return next(iter(behind + conditions), None)


def _find_nearest_goal(progress: Progress, position: Value) -> Goal | None:
    """Choose among the goals that the learner could have been aiming at."""
    current, later_steps = progress.get_current_goal(), progress.get_later_steps()
    candidates = [current] if current and not _is_left_behind(progress, current, position) else []
    may_leave_current = not candidates or (
        current and current.target is not None and progress.get_value(current.step.id) >= SERIOUS_ATTEMPT_VALUE
    )
    candidates += [
        goal
        for goal in later_steps
        if goal.target is not None
        and not (progress.is_finished(goal) and goal.step.id in progress.begun_ids)
        and ((goal is later_steps[0] and may_leave_current) or progress.is_up_next(goal))
    ]
    if isinstance(position, str):
        return next(iter(candidates), None)
    # A stop near a step that is not due may have been an overshoot, so the steps adjusted before it are still in hand.
    in_hand = [setting.goal for setting in progress.settings] if current and not progress.is_due(current) else []
    earlier_steps = progress.get_earlier_steps()
    resumable = [goal for goal in earlier_steps if goal in in_hand or progress.is_improved_by(goal, position)]
    candidates = [goal for goal in resumable if goal in in_hand] + candidates + resumable
    if progress.current and not (current and progress.is_improved_by(current, position)):
        candidates += [goal for goal in progress.goals if goal.kind == GoalKind.REST]
    return min(candidates, key=lambda goal: _get_distance(goal, position), default=None)


def _is_left_behind(progress: Progress, current: Goal, position: Value) -> bool:
    """Return whether the learner is done with the step `current`, so that `position` must not lower its value."""
    if progress.is_improved_by(current, position):
        return False
    is_next_due = any(map(progress.is_due, progress.get_later_steps()[:1]))
    if not progress.has_moved_on:
        return is_next_due and progress.is_finished(current)
    if is_next_due or current.target is None:
        return True
    return isinstance(position, float) and any(
        _get_distance(goal, position) < _get_distance(goal, current.target) for goal in progress.get_later_goals()
    )


def find_confirmed_goal(progress: Progress, position: Value) -> Goal | None:
    """Return the step that is earned by confirming that the control is at `position`."""
    later_steps = progress.get_later_steps()
    # The next step may already have been credited by a setting for another goal.
    credited = next((each for each in later_steps[:1] if each.target == position and progress.is_up_next(each)), None)
    previous = progress.get_current_goal()
    for goal in later_steps:
        if not progress.is_finished(goal):
            # Confirming a position twice is no early start on a later check of the same position.
            is_repeat = previous is not None and previous.target in (position, None)
            is_separate = progress.has_moved_on and not credited and progress.is_due(goal)
            if goal.target == position and (not is_repeat or is_separate or progress.is_up_next(goal)):
                return goal
            break
        previous = goal
    behind = [goal for goal in (*progress.get_earlier_steps(), progress.get_current_goal()) if goal]
    return next((goal for goal in behind if goal.target == position and not progress.is_finished(goal)), credited)


class Adjustment:
    """Moves of one control between which no other step began.

    A slider's path is split into legs where it reverses. The end of each leg is a setting. A position inside a leg is
    a setting only if the learner did the next step there on the way to a later goal.
    """

    def __init__(self, control: Control, initial: Progress, previous: Setting) -> None:
        self.control = control
        self.initial = initial
        # The progress before the current leg, and the setting from which that leg starts.
        self._progress = initial
        self._origin = previous
        self._leg: list[Value] = []

    def add_position(self, position: Value) -> None:
        if self._leg:
            before, last = [self._origin.position, *self._leg[-2:]][-2:]
            if (float(position) > float(last)) != (float(last) > float(before)):
                self._progress = self.compute_progress()
                self._origin, self._leg = self._progress.settings[-1], []
        self._leg.append(position)

    def compute_progress(self) -> Progress:
        """Return the progress if the control stays where it is."""
        end = self._leg[-1]
        for progress in reversed(list(self._pass_steps())):
            if (goal := find_goal(progress, end)) and self._is_destination(progress, goal, float(end)):
                return self._push_setting(progress, Setting(goal, end))
        return self._push_setting(self._progress, Setting(find_goal(self._progress, end), end))

    def _pass_steps(self) -> Iterator[Progress]:
        """Yield the progress after each consecutive step that could have been done inside the current leg."""
        progress, positions = self._progress, self._leg[:-1]
        if not positions:
            return
        start, end = float(self._origin.position), float(self._leg[-1])
        current = progress.get_current_goal()
        for goal in ([current] if current and not progress.is_finished(current) else []) + progress.get_later_steps():
            index = _find_passing_index(goal, start, positions, end)
            # A control's first step counts even when it is early: no other step explains the move.
            if index is not None and (progress.current is None or progress.is_due(goal)):
                progress = self._push_setting(progress, Setting(goal, positions[index]))
                start, positions = float(positions[index]), positions[index + 1 :]
                yield progress
            elif goal is not current:
                return

    def _is_destination(self, progress: Progress, goal: Goal, end: float) -> bool:
        """Return whether a leg that ends at `end` was heading for `goal`, beyond the step `progress.current`."""
        passed = progress.current
        if passed is None or goal.index <= passed.index or self._is_sweep(progress, goal):
            return False
        passed_settings = [each for each in progress.settings if each not in self._progress.settings]
        if any(each.goal and each.goal.target is None for each in passed_settings):
            # The whole leg may have been a test of the slider.
            return goal.target == end and progress.is_up_next(goal)
        if goal.target is None:
            return progress.is_up_next(goal) and progress.is_finished(passed)
        is_near = goal.kind != GoalKind.STEP or _is_near(goal.step, end)
        return is_near and _get_distance(goal, end) < _get_distance(passed, end)

    def _is_sweep(self, progress: Progress, destination: Goal) -> bool:
        """Return whether the current leg runs from a wide miss across the range, without aiming at a step it passes."""
        (missed, start), range_ends = self._origin, (self.control.min, self.control.max)
        if missed is None or missed.kind != GoalKind.STEP or _is_near(missed.step, start):
            return False
        if destination.kind != GoalKind.REST and self._leg[-1] not in range_ends:
            return False
        is_exact = progress.current is not None and progress.is_finished(progress.current)
        return not is_exact or len(self._leg) - 1 > (1 if start in range_ends else MAX_CORRECTION_STOPS)

    def _push_setting(self, progress: Progress, setting: Setting) -> Progress:
        """Add `setting`. Returning to a step discards the inexact or early settings made since for later steps."""
        goal = setting.goal
        latest_settings = {old.goal: old for old in progress.settings if old.goal and old.goal.kind != GoalKind.REST}
        rebuilt = self.initial
        for old_goal, old in latest_settings.items():
            is_overshoot = goal and goal.kind == GoalKind.STEP and old_goal.index > goal.index
            if not is_overshoot or (old_goal.target in (old.position, None) and rebuilt.is_due(old_goal)):
                before_last, rebuilt = rebuilt, rebuilt.add_setting(old)
        if rebuilt.settings and rebuilt.settings[-1].goal is goal:
            rebuilt = before_last
        return rebuilt.add_setting(setting)


def _find_passing_index(goal: Goal, start: float, positions: Sequence[Value], end: float) -> int | None:
    """Return the index of the position at which a slider did the step `goal` on its way from `start` to `end`."""
    if not positions or goal.target is None:
        return 0 if positions else None
    if not min(start, end) < float(goal.target) < max(start, end):
        return None
    index = min(range(len(positions)), key=lambda index: _get_distance(goal, positions[index]))
    return index if _is_near(goal.step, positions[index]) else None


def _get_distance(goal: Goal, position: Value) -> float:
    """Return how far a slider's `position` is from the target of `goal`: infinite if it has none."""
    return float("inf") if goal.target is None else abs(float(position) - float(goal.target))


def _is_near(step: Step, position: Value) -> bool:
    """Return whether a slider's `position` is no farther from the step's target than from that end of the range."""
    if step.target is None:
        return True
    value, target = float(position), float(step.target)
    end = step.control.max if value > target else step.control.min
    return abs(value - target) <= abs(end - value)
