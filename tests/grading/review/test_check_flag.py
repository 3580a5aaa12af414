import pytest

from grading.engine.types import Prediction
from tests.crowd import hand_in
from tests.visitor import url

CHECK_TAG = ">Check</span>"


@pytest.mark.parametrize(
    ("prediction", "is_expected"),
    [
        (Prediction(0.6, sure=False), True),
        (Prediction(0.4, sure=False), True),
        (Prediction(0.9, sure=False), False),
        (Prediction(0.1, sure=False), False),
        (Prediction(0.1, sure=False, contradictions=((0, 4),)), True),
        (Prediction(0.01, sure=True, contradictions=((0, 4),)), False),
    ],
)
def test_check_tag_follows_one_rule_on_every_page(quiz, tutor, work, predictor, prediction, is_expected):
    predictor._predict_pair = lambda pair: prediction
    question = hand_in(quiz, work, "Salt stays.", "Salt stays.")[0].question
    pages = [tutor.get(name, question) for name in ("review-queue", "review-list", "review-groups")]
    assert [CHECK_TAG in page.html for page in pages] == [is_expected] * len(pages)
    assert ("Salt stays." in tutor.open(url("review-list", question) + "?show=check").text) == is_expected


def test_check_tag_on_a_decided_concept_is_not_shown(quiz, tutor, work, predictor):
    predictor._predict_pair = lambda pair: Prediction(0.6, sure=False)
    (response,) = hand_in(quiz, work, "Salt stays.")
    tutor.decide(response)
    assert CHECK_TAG not in tutor.get("review", response).html
