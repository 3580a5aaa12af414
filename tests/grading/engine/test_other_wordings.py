from types import SimpleNamespace

import pytest

from grading.engine.other_wordings import predict_any_wording
from grading.engine.types import Pair, Prediction

YES, MAYBE_NOT, NO = Prediction(0.99, True, ((0, 1),)), Prediction(0.4, False), Prediction(0.01, True)
AGAINST = Prediction(0.001, True, contradictions=((2, 3),))


@pytest.mark.parametrize(
    ("predictions", "expected"),
    [
        ([AGAINST], AGAINST),
        ([NO, YES], YES),
        ([NO, MAYBE_NOT], MAYBE_NOT),
        ([YES, AGAINST], Prediction(0.99, False, ((0, 1),))),
        ([NO, AGAINST], Prediction(0.01, True, contradictions=((2, 3),))),
    ],
)
def test_the_likeliest_wording_decides(predictions, expected):
    predictor = SimpleNamespace(predict=lambda pairs: [NO, *predictions, YES])
    pair = Pair("", "", "")
    assert predict_any_wording(predictor, [[pair], [pair] * len(predictions), [pair]]) == [NO, expected, YES]
