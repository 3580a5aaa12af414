import numpy as np
import pytest

from grading.engine.error_estimate import ConceptData, ErrorRange, cross_validate, estimate_error_range
from grading.engine.types import LabeledPrediction, Prediction


def sigmoid(logits):
    return 1 / (1 + np.exp(-logits))


def simulate_question(generator, slope, offset, decided_count):
    """Return the range and the true error count, after a tutor has decided the most doubtful answers."""
    logits = np.array(sorted(generator.normal(0, 3, 120), key=abs))
    labels = generator.random(len(logits)) < sigmoid(slope * logits + offset)
    outcomes = list(zip(sigmoid(logits[:decided_count]), labels[:decided_count], strict=True))
    remaining = logits[decided_count:]
    error_range = estimate_error_range([ConceptData(sigmoid(remaining), [1] * len(remaining), outcomes)])
    return error_range, ((remaining >= 0) != labels[decided_count:]).sum()


@pytest.mark.parametrize("decided_count", [0, 10, 60])
def test_estimate_error_range_with_differing_graders_covers_the_true_count(decided_count):
    generator = np.random.default_rng(decided_count)
    results = [
        simulate_question(generator, generator.uniform(0.4, 1.3), generator.uniform(-1.2, 1.2), decided_count)
        for _ in range(60)
    ]
    assert np.mean([bounds.lower <= error_count <= bounds.upper for bounds, error_count in results]) >= 0.85
    assert np.mean([bounds.upper - bounds.lower for bounds, _ in results]) < 0.35 * (120 - decided_count)


def test_estimate_error_range_follows_corrections_of_confident_suggestions():
    def estimate(error_count):
        outcomes = [(0.95, index >= error_count) for index in range(40)]
        return estimate_error_range([ConceptData([0.95] * 200, [1] * 200, outcomes)])

    assert estimate(0).upper < estimate(14).lower


def test_estimate_error_range_with_identical_answers_allows_for_all_being_wrong():
    assert estimate_error_range([ConceptData([0.7], [100])]) == ErrorRange(0, 100)


def test_cross_validate_predicts_each_example_without_its_own_label():
    examples = [LabeledPrediction(f"Answer {index}", False, Prediction(0.9, sure=True)) for index in range(7)]
    assert cross_validate(examples) == [(0.9, False)] * 7
