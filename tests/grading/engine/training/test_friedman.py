import pytest
from scipy.stats import binomtest, friedmanchisquare

from grading.engine.training.friedman import friedman


def test_the_statistic_is_scipys_with_ties_too():
    scores = {"a": [0.9, 0.8, 0.7, 0.6], "b": [0.9, 0.7, 0.8, 0.5], "c": [0.1, 0.7, 0.2, 0.7]}
    assert friedman(scores).statistic == pytest.approx(friedmanchisquare(*scores.values()).statistic)


def test_the_same_order_on_every_seed_names_the_best():
    test = friedman({"low": [0.1] * 3, "high": [0.9] * 3, "middle": [0.5] * 3})
    assert test.mean_ranks == {"low": 3, "high": 1, "middle": 2}
    assert test.p_value == pytest.approx(1 / 36)
    assert "“high” ranked best" in test.reading


def test_two_recipes_get_the_sign_test():
    test = friedman({"a": [0.9] * 6 + [0.1] * 2, "b": [0.5] * 8})
    assert test.p_value == pytest.approx(binomtest(6, 8).pvalue)
    assert "could be chance" in test.reading


def test_too_few_seeds_say_how_many_are_needed():
    assert "use at least 6" in friedman({"a": [0.9] * 5, "b": [0.1] * 5}).reading


def test_equal_scores_show_no_difference():
    test = friedman({label: [0.5] * 10 for label in "abcde"})
    assert (test.statistic, test.p_value) == (0, 1)
