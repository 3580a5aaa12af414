"""A concept that a tutor has put in several ways. An answer has it if it bears out any one of them."""

from collections.abc import Sequence
from dataclasses import replace

from grading.engine.types import Pair, Prediction, Predictor


def predict_any_wording(predictor: Predictor, asked: Sequence[Sequence[Pair]]) -> list[Prediction]:
    """Each of `asked` is one answer beside each wording of one concept."""
    found = iter(predictor.predict([pair for wordings in asked for pair in wordings]))
    return [combine_wordings([next(found) for _ in wordings]) for wordings in asked]


def combine_wordings(predictions: Sequence[Prediction]) -> Prediction:
    """Return one prediction for a concept, from those for each of its wordings."""
    best = max(predictions, key=lambda prediction: prediction.probability)
    against = next((each.contradictions for each in predictions if each.contradictions), ())
    if best.present:
        # Wordings that disagree this much need a person.
        return replace(best, sure=best.sure and not against)
    return replace(best, sure=all(each.sure for each in predictions), contradictions=against)
