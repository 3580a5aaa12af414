"""A session's score: a pure function of its events, a scorer and the rules."""

import math
from dataclasses import dataclass

import numpy as np

from labscore.engine.calibration.scorers import Scorer
from labscore.engine.replay import BaseBench

# The paper's beta: one penalty point costs 2%.
BETA = 50
# The paper's gamma, in allowances: taking twice the time allowed costs 22%.
GAMMA = 4
MOST_FOR_UNTIDINESS = 0.1


@dataclass(frozen=True)
class Rules:
    # The seconds allowed, or None where time doesn't count.
    allowance: float | None
    # The paper's formula to the letter.
    is_literal: bool = False
    # Seconds that one learner may take on top. They can only help.
    extra: float = 0
    # False where nobody recorded the order.
    judges_order: bool = True

    @property
    def seconds_allowed(self) -> float | None:
        return self.allowance and self.allowance + self.extra


@dataclass(frozen=True)
class Score:
    """Each factor is from 0 to 1, and the aggregate is their product."""

    values: list[float]
    completion: float
    order: float
    time: float
    tidiness: float

    @property
    def aggregate(self) -> float:
        return self.completion * self.order * self.time * self.tidiness


def score(bench: BaseBench, seconds: float, scorer: Scorer, rules: Rules) -> Score:
    values = bench.as_left if rules.is_literal else list(bench.reached.values())
    return Score(
        values=values,
        completion=float(scorer.score(np.array([values]))[0]),
        order=math.exp(-bench.penalty_points / BETA) if rules.judges_order else 1,
        time=math.exp(-_allowances_off(seconds, rules) / GAMMA),
        tidiness=1 - (1 if rules.is_literal else MOST_FOR_UNTIDINESS) * (1 - bench.resetting_rate),
    )


def _allowances_off(seconds: float, rules: Rules) -> float:
    """The literal formula charges for being quick, too."""
    if not rules.allowance:
        return 0
    over = max(0, seconds / (rules.allowance + rules.extra) - 1)
    return over + rules.is_literal * max(0, 1 - seconds / rules.allowance)
