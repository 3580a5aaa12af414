import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.engine.online_adapter import OnlineAdapter, signature
from grading.engine.types import LabeledPrediction, Prediction

BREAD, CHEESE = np.eye(16)[:2]


def found(probability, meaning=BREAD, sure=False):
    return Prediction(probability, sure, signature=signature(meaning))


def decisions(count, present, prediction):
    return [LabeledPrediction("an answer " + "x" * number, present, prediction) for number in range(count)]


def test_the_same_answer_gets_the_tutors_decision_and_is_sure_once_that_is_repeated():
    decision = LabeledPrediction("It  RISES", True, found(0.2))
    assert OnlineAdapter([decision]).adjust("it rises", found(0.2)) == found(1.0, sure=False)
    assert OnlineAdapter([decision, decision]).adjust("it rises", found(0.2)) == found(1.0, sure=True)


def test_tutors_who_differ_on_one_answer_are_followed_by_majority_and_not_surely():
    memory = OnlineAdapter([LabeledPrediction("It rises", present, found(0.2)) for present in (True, True, False)])
    assert memory.adjust("It rises", found(0.2)) == found(1.0, sure=False)


def test_decisions_move_answers_that_are_alike_more_than_others():
    memory = OnlineAdapter(decisions(4, True, found(0.25)))
    alike, unlike = (memory.adjust("new", found(0.25, meaning)) for meaning in (BREAD, CHEESE))
    assert alike.present
    assert 0.25 < unlike.probability < 0.5


def test_one_slip_does_not_flip_a_class():
    assert OnlineAdapter(decisions(1, False, found(0.75))).adjust("new", found(0.75)).present
    slip = LabeledPrediction("slip", False, found(0.4))
    assert OnlineAdapter([*decisions(10, True, found(0.4)), slip]).adjust("new", found(0.4)).present


@pytest.mark.parametrize(
    ("answer", "present"), [("It rises by 2 cm.", True), ("It rises by 5 cm", False), ("It never rises by 2 cm", False)]
)
def test_a_near_copy_with_a_negation_or_another_number_does_not_inherit(answer, present):
    memory = OnlineAdapter(
        [LabeledPrediction("It rises by 2 cm" + "!" * number, True, found(0.4)) for number in range(10)]
    )
    assert memory.adjust(answer, found(0.4)).present == present


def test_agreeing_decisions_make_a_suggestion_sure():
    assert OnlineAdapter(decisions(20, True, found(0.8))).adjust("new", found(0.8)).sure
    assert not OnlineAdapter(decisions(2, True, found(0.8))).adjust("new", found(0.8)).sure


def test_a_concept_that_tutors_keep_overriding_stops_being_sure():
    sure = found(0.999, sure=True)
    confirmed = decisions(15, True, sure)
    overridden = [
        LabeledPrediction(f"other {'y' * number}", False, found(0.99, CHEESE, sure=True)) for number in range(3)
    ]
    assert OnlineAdapter(confirmed).adjust("new", sure).sure
    assert not OnlineAdapter(confirmed + overridden).adjust("new", sure).sure


meanings = st.lists(st.floats(-1, 1), min_size=4, max_size=4).map(np.array)
predictions = st.builds(found, st.floats(0.001, 0.999), meanings)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(predictions, max_size=12), predictions, st.booleans())
def test_decisions_of_one_kind_never_move_an_answer_the_other_way(earlier, prediction, present):
    memory = OnlineAdapter(
        [LabeledPrediction("a" * (number + 1), present, each) for number, each in enumerate(earlier)]
    )
    moved = memory.adjust("new", prediction).probability - prediction.probability
    assert moved * (1 if present else -1) >= -1e-9
