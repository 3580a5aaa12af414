"""Gives ten of each question's answers as decisions, and measures the suggestions on the rest, before and after.

python -m bench.marking.learning DATA [SET ...]
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from bench.marking.examples import Example, labelled
from bench.marking.predictions import predict_with_cache
from grading.engine.online_adapter import OnlineAdapter
from grading.engine.types import LabeledPrediction, Prediction

SETS = ("scientsbank-uq", "keypoints-dev-long", "realsumm-dev", "saf-de-ua", "saf-en-ua")
MARKED_ANSWER_COUNT, SEED_COUNT = 10, 10


def simulate_decisions(
    examples: Sequence[Example], predictions: Sequence[Prediction], seed: int
) -> Iterator[tuple[bool, Prediction, Prediction]]:
    """Yield the label and the predictions before and after the decisions, for each pair that was not marked."""
    by_concept, answers_by_question = defaultdict(list), defaultdict(dict)
    for example, prediction in zip(examples, predictions, strict=True):
        pair = example.pair
        by_concept[pair.question, pair.concept].append(LabeledPrediction(pair.answer, example.present, prediction))
        answers_by_question[pair.question][pair.answer] = None
    rng = random.Random(seed)
    marked_answers = {
        question: set(rng.sample(list(answers), min(MARKED_ANSWER_COUNT, len(answers))))
        for question, answers in answers_by_question.items()
    }
    for (question, _concept), items in by_concept.items():
        adapter = OnlineAdapter([item for item in items if item.answer in marked_answers[question]])
        for item in items:
            if item.answer not in marked_answers[question]:
                yield item.present, item.prediction, adapter.adjust(item.answer, item.prediction)


def summarize_learning(examples: Sequence[Example], predictions: Sequence[Prediction]) -> str:
    rows = [row for seed in range(SEED_COUNT) for row in simulate_decisions(examples, predictions, seed)]
    if not rows:
        return f"no question has more than {MARKED_ANSWER_COUNT} answers"
    error_rates, parts = [], []
    for column, name in ((1, "before"), (2, "after")):
        error_rates.append(fmean(row[column].present != row[0] for row in rows))
        sure = [row[column].present == row[0] for row in rows if row[column].sure]
        accuracy = f"{fmean(sure):.1%}" if sure else "none"
        parts.append(
            f"{name}: {error_rates[-1]:.1%} wrong, {len(sure) / len(rows):.0%} sure, {accuracy} of those right"
        )
    return "; ".join([*parts, f"{1 - error_rates[1] / error_rates[0]:.0%} of the errors removed"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=SETS)
    arguments = parser.parse_args()
    for name in arguments.sets:
        examples = labelled(arguments.data / name)
        predictions = predict_with_cache(name, [example.pair for example in examples])
        print(name, summarize_learning(examples, predictions), flush=True)


if __name__ == "__main__":
    main()
