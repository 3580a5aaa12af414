"""Classical item analysis, with flags in a teacher's words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcq.engine.gpnn.network import Array
from mcq.engine.judge import as_patterns

# With fewer, a correlation is mostly chance.
FEWEST_LEARNERS = 30
WEAK_DISCRIMINATION = 0.1
TOO_EASY, TOO_HARD = 0.95, 0.1


@dataclass(frozen=True)
class Item:
    """A score from 0 to 1 for each learner, or NaN where they weren't asked. A choice item also has their answers."""

    scores: Array
    marks: float = 1
    letters: str = ""
    right: str = ""
    answers: Sequence[str] = ()


@dataclass(frozen=True)
class OptionUse:
    letter: str
    is_right: bool
    share: float
    # Its share in each band of learners, from the weakest to the strongest.
    by_band: list[float]
    # The correlation between ticking it and the rest of the test.
    pull: float


@dataclass(frozen=True)
class Finding:
    learners: int
    difficulty: float | None
    discrimination: float | None
    options: list[OptionUse]
    flag: str


@dataclass(frozen=True)
class Analysis:
    learners: int
    # Out of all the marks. The total of a learner who was asked only some questions is scaled up to them.
    mean_total: float
    alpha: float | None
    findings: list[Finding]

    @property
    def has_enough_learners(self) -> bool:
        return self.learners >= FEWEST_LEARNERS

    @property
    def is_scaled(self) -> bool:
        return any(finding.learners < self.learners for finding in self.findings)


def analyse(items: Sequence[Item]) -> Analysis:
    """Takes at least one item and one learner."""
    scores = np.column_stack([item.scores for item in items])
    marks = np.array([item.marks for item in items])
    was_asked = ~np.isnan(scores)
    points, possible = np.nan_to_num(scores * marks), was_asked * marks
    # As a share of the other marks, so that learners who were asked fewer questions compare with the others.
    rest = (points.sum(axis=1, keepdims=True) - points) / np.maximum(
        possible.sum(axis=1, keepdims=True) - possible, 1e-9
    )
    findings = [_finding(item, rest[:, place], was_asked[:, place]) for place, item in enumerate(items)]
    answered = was_asked.any(axis=0)
    complete = points[was_asked[:, answered].all(axis=1)][:, answered]
    return Analysis(
        len(scores), _mean_total(points.sum(axis=1), possible.sum(axis=1), marks.sum()), _alpha(complete), findings
    )


def _mean_total(totals: Array, possible: Array, marks: float) -> float:
    could_earn = possible > 0
    return float((totals[could_earn] * (marks / possible[could_earn])).mean()) if could_earn.any() else 0.0


def _alpha(points: Array) -> float | None:
    learners, items = points.shape
    if learners < 2 or items < 2 or _is_constant(points.sum(axis=1)):
        return None
    return float(items / (items - 1) * (1 - points.var(axis=0).sum() / points.sum(axis=1).var()))


def _is_constant(values: Array) -> bool:
    return bool(np.ptp(values) < 1e-9)


def _correlation(first: Array, second: Array) -> float | None:
    if _is_constant(first) or _is_constant(second):
        return None
    first, second = first - first.mean(), second - second.mean()
    return float(first @ second / np.sqrt((first @ first) * (second @ second)))


def _finding(item: Item, rest: Array, was_asked: Array) -> Finding:
    scores, rest = item.scores[was_asked], rest[was_asked]
    if not len(scores):
        return Finding(0, None, None, [], "")
    difficulty, discrimination = float(scores.mean()), _correlation(scores, rest)
    options = _option_uses(item, rest, was_asked) if item.letters else []
    flag = _flag(len(scores), difficulty, discrimination, options) if len(scores) >= FEWEST_LEARNERS else ""
    return Finding(len(scores), difficulty, discrimination, options, flag)


def _option_uses(item: Item, rest: Array, was_asked: Array) -> list[OptionUse]:
    places = {answer: place for place, answer in enumerate(set(item.answers))}
    given = np.fromiter(map(places.__getitem__, item.answers), int)[was_asked]
    ticks = as_patterns(item.letters, list(places))[given]
    bands = np.array_split(np.argsort(rest, kind="stable"), min(len(rest), 5 if len(rest) >= 100 else 3))
    by_band = np.array([ticks[band].mean(axis=0) for band in bands]).T
    return [
        OptionUse(letter, letter in item.right, float(own.mean()), shares.tolist(), _correlation(own, rest) or 0)
        for letter, own, shares in zip(item.letters, ticks.T, by_band, strict=True)
    ]


def _flag(learners: int, difficulty: float, discrimination: float | None, options: list[OptionUse]) -> str:
    """The most serious thing to check. A pull must be twice its standard error, and beat some right option's."""
    beyond_chance = max(WEAK_DISCRIMINATION, 2 / learners**0.5)
    weakest_right = min((option.pull for option in options if option.is_right), default=0)
    lure = max((each for each in options if not each.is_right), key=lambda each: each.pull, default=None)
    if lure and lure.pull > max(beyond_chance, weakest_right):
        return f"Stronger learners chose {lure.letter}: check the key."
    # Where nearly everyone is right, a few slips decide the sign.
    if discrimination is not None and discrimination < (-beyond_chance if difficulty > TOO_EASY else 0):
        advice = "check the key." if options else "check how it is marked."
        return f"Stronger learners did worse on it: {advice}"
    if difficulty > TOO_EASY:
        return "Nearly everyone got it right, so it tells you little."
    if difficulty < TOO_HARD:
        return "Hardly anyone got it right: check the wording, and that it was taught."
    if discrimination is not None and discrimination < WEAK_DISCRIMINATION:
        return "It hardly tells stronger learners from weaker ones: check the wording."
    return ""
