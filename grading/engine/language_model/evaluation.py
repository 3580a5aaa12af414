"""Measuring a second reader against tutors' decisions, beside the standard predictor."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from grading.engine.language_model.circuit_breaker import CircuitBreaker
from grading.engine.language_model.redaction import Redactor
from grading.engine.language_model.second_reader import ReadingOutcome, SecondReader
from grading.engine.language_model.types import EndpointUnavailableError
from grading.engine.training.report import Figures, measure
from grading.engine.types import Pair, Predictor


@dataclass(frozen=True)
class EvaluationReport:
    decision_count: int
    doubtful_count: int
    standard: Figures
    second_reader: Figures
    # Changed predictions that now agree with the tutor, and those that no longer do.
    corrected_count: int
    regressed_count: int
    # Doubtful pairs that were withheld, or had no usable reply.
    unread_count: int
    seconds_per_pair: float


def evaluate_second_reader(
    decisions: Mapping[Pair, bool],
    standard: Predictor,
    model: CircuitBreaker,
    redactor: Redactor,
    report_progress: Callable[[int, int], object],
) -> EvaluationReport:
    """Compare `standard` alone and with `model`. Raises `EndpointUnavailableError` if the circuit breaker opens.

    `report_progress` takes the numbers of finished and of all doubtful pairs.
    """
    pairs = list(decisions)
    baseline = dict(zip(pairs, standard.predict(pairs), strict=True))
    doubtful_pairs = [pair for pair in pairs if not baseline[pair].sure]
    reader = SecondReader(model, redactor)
    revised = dict(baseline)
    start_time = time.monotonic()
    for index, pair in enumerate(doubtful_pairs):
        report_progress(index, len(doubtful_pairs))
        revised[pair] = reader.revise(pair, baseline[pair])
        if model.is_open:
            raise EndpointUnavailableError(model.last_error)
    outcome_counts = Counter(reader.outcomes.values())
    changed_pairs = [pair for pair in pairs if revised[pair].present != baseline[pair].present]
    corrected_count = sum(revised[pair].present == decisions[pair] for pair in changed_pairs)
    expected = list(decisions.values())
    return EvaluationReport(
        decision_count=len(pairs),
        doubtful_count=len(doubtful_pairs),
        standard=measure(expected, [baseline[pair].present for pair in pairs]),
        second_reader=measure(expected, [revised[pair].present for pair in pairs]),
        corrected_count=corrected_count,
        regressed_count=len(changed_pairs) - corrected_count,
        unread_count=len(doubtful_pairs) - len(changed_pairs) - outcome_counts[ReadingOutcome.CONFIRMED],
        seconds_per_pair=(time.monotonic() - start_time) / max(1, len(doubtful_pairs)),
    )
