from dataclasses import astuple

import pytest

from grading.engine.training.report import measure


def test_figures_match_a_worked_example():
    truth = [True, True, True, True, False, False]
    found = [True, True, False, False, False, True]
    assert astuple(measure(truth, found)) == pytest.approx((3 / 6, (4 / 7 + 2 / 5) / 2, 2 / 5))
