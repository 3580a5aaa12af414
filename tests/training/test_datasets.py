import random

import numpy as np
import pytest
from scipy.special import expit

from training.augmentation import draw_epoch, join_answers
from training.calibration import fit_calibration
from training.datasets import CASES_DIRECTORY, HELD_OUT_DIRECTORY, Label, LabeledAnswer, load_cases
from training.recipes import RECIPES, get_subset_name


@pytest.fixture(scope="module")
def cases():
    return list(load_cases(CASES_DIRECTORY))


def test_held_out_set_shares_no_question_with_the_cases(cases):
    held_out_questions = {answer.question for answer in load_cases(HELD_OUT_DIRECTORY)}
    assert held_out_questions
    assert not held_out_questions & {answer.question for answer in cases}


def test_draw_epoch_evidence_spans_lie_within_their_answers(cases):
    for answer in draw_epoch(cases[::5], random.Random(0)):
        for label in answer.labels:
            assert all(0 <= start < end <= len(answer.text) for start, end in label.evidence or ())


def test_join_answers_moves_evidence_and_drops_conflicting_labels():
    first = LabeledAnswer(
        "cases", "en", "Why?", "It is warm", (Label("warm", True, False, ((6, 10),)), Label("wet", False, True, ()))
    )
    second = LabeledAnswer(
        "cases", "en", "Why?", "It is wet.", (Label("warm", False, False, ()), Label("wet", True, False, ((6, 9),)))
    )
    for seed in range(4):
        joined = join_answers([first, second], random.Random(seed))
        [label] = joined.labels
        assert (label.concept, label.present) == ("warm", True)
        assert [joined.text[start:end] for start, end in label.evidence] == ["warm"]


def test_fit_calibration_overconfident_logits_are_scaled_and_bounds_hold_on_the_noisier_source():
    rng = np.random.default_rng(0)
    true_logits = rng.normal(0, 3, 8000)
    sources = np.array(["clean", "noisy"]).repeat(4000)
    labels = rng.random(8000) < expit(np.where(sources == "clean", 1.5, 0.7) * true_logits)

    calibration = fit_calibration(2 * true_logits, labels, sources)

    assert calibration.scale == pytest.approx(0.5, abs=0.08)
    is_sure = np.array([calibration.is_sure(calibration.calibrate_logit(2 * logit)) for logit in true_logits])
    is_correct = labels == (true_logits > 0)
    assert is_sure.mean() > 0.1
    assert is_correct[is_sure & (sources == "noisy")].mean() >= 0.96


def test_recipe_samples_are_disjoint_and_from_the_listed_subsets(cases):
    recipe = RECIPES["multilingual"]

    training, validation = recipe.sample_training_answers(cases), list(recipe.sample_validation_answers(cases))

    assert {get_subset_name(answer) for answer in training + validation} == {"cases-multilingual"}
    assert not {answer.question for answer in training} & {answer.question for answer in validation}
    assert len(training) / len(recipe.use_all_data().sample_training_answers(cases)) == pytest.approx(0.25, abs=0.03)
