import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.engine.calibration import Calibration
from grading.engine.training.adapter_calibration import fit_calibration

SHIPPED = Calibration(0.8, -3.0, 3.0)
SIGNS = np.resize([1.0, -1.0], 40)


def test_fit_calibration_inflated_logits_gain_no_certainty():
    calibration = fit_calibration(SHIPPED, 2 * SIGNS, 20 * SIGNS, SIGNS > 0)

    assert calibration.calibrate_logit(20) == pytest.approx(SHIPPED.calibrate_logit(2), rel=0.15)
    assert not calibration.is_sure(calibration.calibrate_logit(20))


def test_fit_calibration_many_correct_decisions_gain_certainty():
    signs = np.resize(SIGNS, 4000)
    calibration = fit_calibration(SHIPPED, 2 * signs, 20 * signs, signs > 0)

    assert calibration.is_sure(calibration.calibrate_logit(20))


def test_fit_calibration_nothing_held_out_is_never_sure():
    assert not fit_calibration(SHIPPED, *np.zeros((3, 0))).is_sure(100)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-12, 12), st.floats(-12, 12), st.booleans()), min_size=1, max_size=60))
def test_fit_calibration_any_logits_sure_ones_keep_the_promise(rows):
    shipped_logits, logits, labels = map(np.array, zip(*rows, strict=True))
    calibration = fit_calibration(SHIPPED, shipped_logits, logits, labels)

    is_sure = np.array([calibration.is_sure(calibration.calibrate_logit(logit)) for logit in logits])
    assert ((logits > 0) == labels)[is_sure].sum() >= 0.95 * is_sure.sum()
    assert 0 < calibration.scale < np.inf
    assert calibration.sure_absent_logit <= -3 < 3 <= calibration.sure_present_logit
