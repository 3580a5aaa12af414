"""What the labels say about the experts, and which session they should score next."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, pvariance

import numpy as np

from labscore.engine.calibration import monotone
from labscore.engine.calibration.labels import Label, Labels, Outline, in_order

# A slip is at least this far from what the other labels predict, and at least this many typical errors.
LEAST_SLIP = 0.2
SLIP_ERRORS = 4
# How many labels the first guess is worth, when judging what a session would add.
PRIOR_LABELS = 2


@dataclass(frozen=True)
class Agreement:
    sessions: int
    mean_gap: float
    same_level: float
    # Krippendorff's alpha for interval data: 1 is full agreement, and 0 is chance.
    alpha: float


def agreement(labels: Sequence[Label]) -> Agreement | None:
    """Over the sessions that several experts scored. None if there are none."""
    by_session = defaultdict(list)
    for label in labels:
        by_session[label.session].append(label)
    shared = [each for each in by_session.values() if len(each) > 1]
    if not shared:
        return None
    pairs = [pair for each in shared for pair in combinations(each, 2)]
    scores = [label.score for each in shared for label in each]
    within = sum(len(each) ** 2 / (len(each) - 1) * pvariance([label.score for label in each]) for each in shared)
    overall = len(scores) ** 2 / (len(scores) - 1) * pvariance(scores)
    return Agreement(
        sessions=len(shared),
        mean_gap=fmean(abs(one.score - other.score) for one, other in pairs),
        same_level=fmean(one.level == other.level for one, other in pairs),
        alpha=1 - within / overall if overall else 1,
    )


@dataclass(frozen=True)
class Habits:
    leniencies: dict[str, float]
    # Each with the score that the other labels lead one to expect.
    slips: list[tuple[Label, float]]


def habits(outline: Outline, labels: Sequence[Label]) -> Habits:
    fitted = monotone.fit(outline, Labels.of(labels), is_rough=True)
    errors = fitted.held_out_errors
    typical = 1.48 * float(np.median(np.abs(errors)))
    slips = [
        (label, float(np.clip(label.score - error, 0, 1)))
        for label, error in zip(in_order(labels), errors, strict=True)
        if abs(error) > max(LEAST_SLIP, SLIP_ERRORS * typical)
    ]
    return Habits(fitted.leniencies, slips)


def most_informative(outline: Outline, scored: np.ndarray, waiting: np.ndarray) -> int:
    """The row of `waiting` whose score is least certain, given the sessions that are `scored`."""

    def slopes(values: np.ndarray) -> np.ndarray:
        """Of the weighted mean, in each log-weight."""
        return outline.shares * (values - (values @ outline.shares)[:, None])

    known, open_ = slopes(scored), slopes(waiting)
    prior = PRIOR_LABELS * float(np.mean(outline.shares**2))
    covariance = np.linalg.inv(known.T @ known + prior * np.eye(len(outline.steps)))
    return int(((open_ @ covariance) * open_).sum(1).argmax())
