"""Estimating how many of a question's undecided suggestions a tutor would correct.

The model is that a tutor finds a concept with probability `sigmoid(slope * logit + offset)`, where `logit` is the
suggestion's. The question has one slope, and each concept has an offset. Their posterior comes from the decisions so
far, each beside a suggestion that was made without it. It is conditional on the logits, so reviewing the doubtful
answers first does not bias it: those decisions say little about the slope, and the range stays wide.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grading.engine.online_adapter import OnlineAdapter
from grading.engine.types import LabeledPrediction

Doubles = NDArray[np.float64]

# The nominal probability that the range includes the true count.
COVERAGE = 0.9
# The priors: the slope is log-normal, and the offset is normal with mean 0, in logits.
SLOPE_MEDIAN, LOG_SLOPE_DEVIATION, OFFSET_DEVIATION = 1.0, 0.55, 1.1
# The posterior is computed at these numbers of standard deviations from each prior's center.
GRID = np.linspace(-4, 4, 25)
# A decision on the same text gives a probability of 0 or 1, though tutors do not always agree with themselves.
MAX_LOGIT = 5.0
FOLD_COUNT, DRAW_COUNT = 5, 1000


@dataclass(frozen=True)
class ConceptData:
    # The probability of each undecided suggestion, and how many answers it stands for.
    probabilities: Sequence[float]
    weights: Sequence[float]
    # From `cross_validate`.
    outcomes: Sequence[tuple[float, bool]] = ()


@dataclass(frozen=True)
class ErrorRange:
    lower: int
    upper: int


def cross_validate(examples: Sequence[LabeledPrediction]) -> list[tuple[float, bool]]:
    """Return each example's label, after the probability that an `OnlineAdapter` of the other folds gives it."""
    outcomes = []
    for fold in range(min(FOLD_COUNT, len(examples))):
        adapter = OnlineAdapter([example for index, example in enumerate(examples) if index % FOLD_COUNT != fold])
        outcomes += [
            (adapter.adjust(example.answer, example.prediction).probability, example.present)
            for example in examples[fold::FOLD_COUNT]
        ]
    return outcomes


def estimate_error_range(concepts: Sequence[ConceptData]) -> ErrorRange:
    """Return the central `COVERAGE` interval of the number of wrong suggestions. Equal input gives equal output."""
    generator = np.random.default_rng(0)
    slopes, offsets = SLOPE_MEDIAN * np.exp(LOG_SLOPE_DEVIATION * GRID), OFFSET_DEVIATION * GRID
    log_prior = -(GRID**2) / 2
    # By concept, with shape (slope, offset).
    log_posteriors = [_compute_log_likelihood(concept, slopes, offsets) + log_prior for concept in concepts]
    slope_log_posterior = log_prior + sum(np.logaddexp.reduce(table, axis=1) for table in log_posteriors)
    slope_indexes = _draw_indexes(np.tile(slope_log_posterior, (DRAW_COUNT, 1)), generator)
    error_counts = np.zeros(DRAW_COUNT)
    for concept, table in zip(concepts, log_posteriors, strict=True):
        logits = _compute_logits(concept.probabilities)
        drawn_offsets = offsets[_draw_indexes(table[slope_indexes], generator)]
        true_logits = slopes[slope_indexes, None] * logits + drawn_offsets[:, None]
        is_present = generator.logistic(size=true_logits.shape) < true_logits
        error_counts += (is_present != (logits >= 0)) @ np.asarray(concept.weights, float)
    lower, upper = np.quantile(error_counts, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
    return ErrorRange(round(lower), round(upper))


def _compute_log_likelihood(concept: ConceptData, slopes: Doubles, offsets: Doubles) -> Doubles:
    logits = _compute_logits([probability for probability, _ in concept.outcomes])
    signs = np.array([1 if present else -1 for _, present in concept.outcomes])
    return -np.logaddexp(0, -signs * (slopes[:, None, None] * logits + offsets[:, None])).sum(axis=2)


def _compute_logits(probabilities: Sequence[float]) -> Doubles:
    clipped = np.clip(np.asarray(probabilities, float), 1e-9, 1 - 1e-9)
    return np.log(clipped / (1 - clipped)).clip(-MAX_LOGIT, MAX_LOGIT)


def _draw_indexes(log_weights: Doubles, generator: np.random.Generator) -> NDArray[np.intp]:
    """Draw a column for each row, in proportion to `exp(log_weights)`, by the Gumbel-max method."""
    return (log_weights + generator.gumbel(size=log_weights.shape)).argmax(axis=1)
