"""Fitting an adapter's calibration on the validation answers."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from grading.engine.calibration import Calibration

# On every source, the suggestions beyond each bound must be at least this accurate.
SURE_ACCURACY = 0.96
# A source with fewer suggestions than this beyond a bound is too small a sample to move it.
MIN_SURE_COUNT = 20
CANDIDATE_BOUNDS = np.arange(2.0, 8.0, 0.05)


def fit_calibration(logits: NDArray, labels: NDArray[np.bool_], sources: NDArray[np.str_]) -> Calibration:
    """Fit a temperature in which each source has equal weight, then the loosest bounds that hold on every source."""
    _, source_indexes, source_sizes = np.unique(sources, return_inverse=True, return_counts=True)
    margins, weights = np.where(labels, logits, -logits), 1 / source_sizes[source_indexes]
    scale = minimize(lambda scale: weights @ np.logaddexp(0, -scale * margins), [1.0]).x[0]
    absent_bound = _find_bound(-scale * logits, ~labels, source_indexes)
    present_bound = _find_bound(scale * logits, labels, source_indexes)
    return Calibration(round(float(scale), 3), -absent_bound, present_bound)


def _find_bound(logits: NDArray, labels: NDArray[np.bool_], source_indexes: NDArray) -> float:
    def holds(bound: float) -> bool:
        samples = (labels[(logits >= bound) & (source_indexes == index)] for index in np.unique(source_indexes))
        return all(sample.mean() >= SURE_ACCURACY for sample in samples if len(sample) >= MIN_SURE_COUNT)

    return round(float(next(filter(holds, CANDIDATE_BOUNDS), CANDIDATE_BOUNDS[-1])), 2)
