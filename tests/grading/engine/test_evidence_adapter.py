import pytest

from grading.engine.evidence_adapter import EvidenceAdapter
from grading.engine.types import LabeledPrediction, Prediction

MISSED = Prediction(0.1, sure=True, evidence=((0, 1),))
TAUGHT = LabeledPrediction("It is hot. The liquid turns into vapour.", True, MISSED, chosen=((15, 39),))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("Wait. Then LIQUID turns into vapour there.", "LIQUID turns into vapour"),
        ("Wait. Into vapours is what liquids turns.", "Into vapours is what liquids turns."),
    ],
)
def test_the_chosen_words_are_found_again_but_never_surely(answer, words):
    prediction = EvidenceAdapter([TAUGHT]).adjust(answer, MISSED)
    assert (prediction.present, prediction.sure, answer[slice(*prediction.evidence[0])]) == (True, False, words)


@pytest.mark.parametrize(
    "answer", ["The liquid never turns into vapour.", "2 liquid turns into vapour.", "The liquid. It turns to vapour."]
)
def test_a_negation_a_number_or_scattered_words_change_nothing(answer):
    assert EvidenceAdapter([TAUGHT]).adjust(answer, MISSED) == MISSED


def test_a_contradiction_is_not_overruled():
    contradicted = Prediction(0.1, sure=True, contradictions=((0, 3),))
    assert not EvidenceAdapter([TAUGHT]).adjust("So liquid turns into vapour.", contradicted).present


def test_a_later_refusal_of_those_words_ends_the_lesson():
    refused = LabeledPrediction("Ice liquid turns into vapour.", False, MISSED)
    assert EvidenceAdapter([TAUGHT, refused]).adjust("So liquid turns into vapour.", MISSED) == MISSED
    assert EvidenceAdapter([refused, TAUGHT]).adjust("So liquid turns into vapour.", MISSED).present


def test_little_words_alone_teach_nothing():
    assert (
        EvidenceAdapter([LabeledPrediction("It is hot.", True, MISSED, ((0, 5),))]).adjust("It is cold.", MISSED)
        == MISSED
    )
