"""Fitting a tuned adapter's calibration on a course's held-out decisions."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from grading.engine.calibration import Calibration
from grading.engine.training.doubt import PROMISE

# Of the prior on the logarithm of the scale. It takes some hundreds of decisions to outweigh it.
LOG_SCALE_DEVIATION = 0.1


def fit_calibration(shipped: Calibration, shipped_logits: NDArray, logits: NDArray, labels: NDArray) -> Calibration:
    """Return the calibration for `logits`, the tuned adapter's outputs on held-out pairs.

    Training inflates logits, so the scale's prior makes them no larger on average than the shipped adapter's on the
    same pairs. The bounds of "sure" start as the shipped ones, and can only move outward. No verdict changes.
    """
    if not len(labels):
        return Calibration(shipped.scale)
    # Adding 1 keeps the ratio positive and finite.
    prior_scale = shipped.scale * min(1, (np.abs(shipped_logits).sum() + 1) / (np.abs(logits).sum() + 1))
    margins = prior_scale * np.where(labels, logits, -logits)

    def compute_loss(log_factor: float) -> float:
        return np.logaddexp(0, -math.exp(log_factor) * margins).sum() + (log_factor / LOG_SCALE_DEVIATION) ** 2 / 2

    scale = float(prior_scale * math.exp(minimize_scalar(compute_loss, bounds=(-3, 3)).x))
    return Calibration(
        scale,
        -_raise_bound(-shipped.sure_absent_logit, -scale * logits, ~labels),
        _raise_bound(shipped.sure_present_logit, scale * logits, labels),
    )


def _raise_bound(bound: float, logits: NDArray, labels: NDArray) -> float:
    """Return the lowest value from `bound` up at which `PROMISE` of the `logits` that reach it have a true label."""
    while (is_sure := logits >= bound).any() and labels[is_sure].mean() < PROMISE:
        bound = float(logits[is_sure & ~labels].min()) + 0.01
    return bound
