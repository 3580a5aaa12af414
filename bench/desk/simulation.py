"""Labelled questions with the standard predictor's output, and a tutor's review of one without the site."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from pathlib import Path

from bench.marking.predictions import predict_with_cache
from grading.engine.check_flag import get_error_probability
from grading.engine.online_adapter import OnlineAdapter
from grading.engine.types import LabeledPrediction, Pair, Prediction
from training.datasets import HELD_OUT_DIRECTORY, load_cases, load_public_set

# Constants are tuned on these. Of a `-train` set, only the questions that were never trained on are used.
TUNING_SETS = ["scientsbank-train", "keypoints-train", "realsumm-train", "held-out"]
MEASURING_SETS = ["scientsbank-uq", "keypoints-dev-long", "realsumm-dev"]

# By the concept's text.
Answer = dict[str, LabeledPrediction]
Suggestions = dict[str, Prediction]


def load_questions(data_directory: Path, set_name: str) -> list[list[Answer]]:
    if set_name == "held-out":
        answers = list(load_cases(HELD_OUT_DIRECTORY))
    else:
        answers = list(load_public_set(data_directory / set_name, "en", "truth.csv"))
    if set_name.endswith("-train"):
        answers = [answer for answer in answers if answer.is_validation]
    pairs = [Pair(answer.question, label.concept, answer.text) for answer in answers for label in answer.labels]
    predictions = dict(zip(pairs, predict_with_cache(set_name, pairs), strict=True))
    questions = defaultdict(list)
    for answer in answers:
        # The questions of the `realsumm` sets have the same text, and different keys.
        questions[answer.question, answer.split_key].append(
            {
                label.concept: LabeledPrediction(
                    answer.text, label.present, predictions[Pair(answer.question, label.concept, answer.text)]
                )
                for label in answer.labels
            }
        )
    return list(questions.values())


@dataclass(frozen=True)
class ReviewState:
    decided: list[Answer]
    undecided: list[Answer]
    # One for each of `undecided`.
    suggestions: list[Suggestions]

    @property
    def examples(self) -> dict[str, list[LabeledPrediction]]:
        return _group_by_concept(self.decided)

    @property
    def outcomes(self) -> list[tuple[Prediction, bool]]:
        """Each undecided pair's suggestion, and whether it is wrong."""
        return [
            (prediction, prediction.present != answer[concept].present)
            for answer, suggestions in zip(self.undecided, self.suggestions, strict=True)
            for concept, prediction in suggestions.items()
        ]


def compute_risk(suggestions: Suggestions) -> float:
    return 1 - prod(1 - get_error_probability(prediction) for prediction in suggestions.values())


def select_least_sure(state: ReviewState) -> int:
    return max(range(len(state.undecided)), key=lambda index: compute_risk(state.suggestions[index]))


def review_question(
    answers: Sequence[Answer], select_next: Callable[[ReviewState], int] = select_least_sure
) -> Iterator[ReviewState]:
    """Yield the state before each decision. `select_next` returns an index into `undecided`."""
    decided: list[Answer] = []
    undecided = list(answers)
    while undecided:
        examples = _group_by_concept(decided)
        adapters = {concept: OnlineAdapter(examples[concept]) for concept in _group_by_concept(undecided)}
        suggestions = [
            {concept: adapters[concept].adjust(pair.answer, pair.prediction) for concept, pair in answer.items()}
            for answer in undecided
        ]
        yield (state := ReviewState(list(decided), list(undecided), suggestions))
        decided.append(undecided.pop(select_next(state)))


def _group_by_concept(answers: Sequence[Answer]) -> dict[str, list[LabeledPrediction]]:
    groups = defaultdict(list)
    for answer in answers:
        for concept, pair in answer.items():
            groups[concept].append(pair)
    return groups
