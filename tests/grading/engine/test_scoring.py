from decimal import Decimal
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from grading.engine.scoring import Rule, compute_full_marks, earned, get_min_concept_count, infer_rule

WEIGHTS = st.lists(
    st.sampled_from([1, 1, 2, 3, 50]).map(Decimal) | st.decimals("0.000001", 100, places=6), min_size=2, max_size=5
)


def list_subsets(weights):
    return [subset for size in range(len(weights) + 1) for subset in combinations(weights, size)]


@given(WEIGHTS)
def test_earned_any_two_is_full_exactly_from_two_concepts(weights):
    full_marks = compute_full_marks(Rule.ANY_TWO, weights)
    for subset in list_subsets(weights):
        assert (earned([*subset, Decimal(0)], full_marks, 2) == full_marks) == (len(subset) >= 2)


@given(WEIGHTS, st.data())
def test_infer_rule_any_full_marks_changes_no_score(weights, data):
    full_marks = sum(data.draw(st.sampled_from(list_subsets(weights)[1:])))
    rule = infer_rule(weights, full_marks)
    assert rule == Rule.CUSTOM or compute_full_marks(rule, weights) == full_marks
    for subset in list_subsets(weights):
        assert earned(subset, full_marks, get_min_concept_count(rule)) == min(sum(subset), full_marks)
