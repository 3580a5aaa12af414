"""Suggestions for a whole file: what the models find, adjusted by the decisions that tutors already made."""

from collections import defaultdict
from collections.abc import Sequence

from grading.engine.online_adapter import OnlineAdapter
from grading.engine.types import LabeledPrediction, Pair, Prediction, Predictor, Progress


def mark(
    predictor: Predictor,
    pairs: Sequence[Pair],
    marked: Sequence[tuple[Pair, bool]] = (),
    progress: Progress | None = None,
) -> list[Prediction]:
    """A prediction for each of `pairs`. `marked` is oldest first, and `progress` counts both."""
    predictions = predictor.predict([*pairs, *(pair for pair, _ in marked)], progress)
    precedents = defaultdict(list)
    for (pair, present), prediction in zip(marked, predictions[len(pairs) :], strict=True):
        precedents[pair.question, pair.concept].append(LabeledPrediction(pair.answer, present, prediction))
    memories = {concept: OnlineAdapter(decisions) for concept, decisions in precedents.items()}
    return [
        memory.adjust(pair.answer, prediction)
        if (memory := memories.get((pair.question, pair.concept)))
        else prediction
        for pair, prediction in zip(pairs, predictions, strict=False)
    ]
