"""Which suggestions a tutor is asked to check."""

from grading.engine.types import Prediction

# A suggestion that is not sure is flagged if its probability of being wrong is at least this.
MIN_ERROR_PROBABILITY = 1 / 3


def get_error_probability(prediction: Prediction) -> float:
    return min(prediction.probability, 1 - prediction.probability)


def needs_check(prediction: Prediction) -> bool:
    """Return whether `prediction` is not sure, and is either close to 0.5 or contradicted."""
    is_doubtful = get_error_probability(prediction) >= MIN_ERROR_PROBABILITY
    return not prediction.sure and (is_doubtful or bool(prediction.contradictions))
