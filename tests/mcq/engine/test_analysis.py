import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mcq.engine.analysis import FEWEST_LEARNERS, Item, analyse


def exam(learners, keys):
    """B is right in every item, whatever the key says."""
    rng = np.random.default_rng(0)
    ability = rng.normal(0, 2, learners)
    items = []
    for key in keys:
        answers = np.where(rng.logistic(size=learners) < ability, "B", rng.choice(list("ACD"), learners))
        items.append(Item((answers == key).astype(float), letters="ABCD", right=key, answers=answers.tolist()))
    return items


def test_figures_worked_by_hand():
    analysis = analyse([Item(np.array(scores, float)) for scores in [[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]]])
    assert (analysis.mean_total, analysis.alpha) == (1.5, pytest.approx(0.75))
    assert [finding.difficulty for finding in analysis.findings] == [0.75, 0.5, 0.25]
    assert analysis.findings[1].discrimination == pytest.approx(0.5**0.5)


@given(arrays(float, st.tuples(st.integers(1, 8), st.integers(1, 5)), elements=st.sampled_from([0, 0.5, 1])))
def test_discrimination_is_the_correlation_with_the_rest_or_is_missing(scores):
    for own, finding in zip(scores.T, analyse([Item(own) for own in scores.T]).findings, strict=True):
        rest = scores.sum(axis=1) - own
        expected = pytest.approx(np.corrcoef(own, rest)[0, 1]) if np.ptp(own) and np.ptp(rest) else None
        assert finding.discrimination == expected


def test_a_wrong_key_is_the_only_flag_and_shows_in_the_shares():
    first, *others = analyse(exam(200, "CBBBBBBB")).findings
    assert first.flag == "Stronger learners chose B: check the key."
    assert [finding.flag for finding in others] == [""] * 7
    assert first.options[1].by_band[0] < 0.3 < 0.7 < first.options[1].by_band[-1]


def test_too_few_learners_give_no_flag():
    analysis = analyse(exam(FEWEST_LEARNERS - 1, "CBBBBBBB"))
    assert not analysis.has_enough_learners
    assert not any(finding.flag for finding in analysis.findings)


def test_a_question_that_was_not_asked_is_not_a_zero():
    findings = analyse([Item(np.array([1, 0, 1.0])), Item(np.array([np.nan, 1, 1])), Item(np.full(3, np.nan))]).findings
    assert [(each.learners, each.difficulty) for each in findings[1:]] == [(2, 1), (0, None)]


def test_the_mean_total_does_not_count_a_question_that_was_not_asked_as_lost():
    analysis = analyse([Item(np.array([1, 1, np.nan])), Item(np.array([np.nan, 0.5, np.nan]), marks=2)])
    assert (analysis.mean_total, analysis.is_scaled) == ((3 + 2) / 2, True)


@pytest.mark.parametrize(("letters", "advice"), [("AB", "check the key."), ("", "check how it is marked.")])
def test_flag_slightly_negative_discrimination_points_to_key(letters, advice):
    rest = np.repeat([0.0, 1.0], 20)
    scores = np.array([1.0] * 11 + [0.0] * 9 + [1.0] * 9 + [0.0] * 11)
    item = Item(scores, letters=letters, right="A", answers=["A" if score else "B" for score in scores])
    finding = analyse([item, Item(rest)]).findings[0]
    assert finding.discrimination == pytest.approx(-0.1)
    assert finding.flag.endswith(advice)
