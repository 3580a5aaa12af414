"""Compares orders for a question's first answers, by what their decisions leave among the others.

python -m bench.desk.first_answers DATA [SET ...]
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from bench.desk.simulation import (
    TUNING_SETS,
    Answer,
    ReviewState,
    compute_risk,
    load_questions,
    review_question,
    select_least_sure,
)

DECIDED_COUNT = 10


def compute_similarities(rows: Sequence[Answer], columns: Sequence[Answer], concept: str) -> NDArray[np.float64]:
    """Return a kernel of the answers' embeddings for `concept`, from 0 to 1."""

    def normalize_embeddings(answers: Sequence[Answer]) -> NDArray[np.float64]:
        vectors = np.array([np.frombuffer(answer[concept].prediction.signature, np.int8) for answer in answers], float)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    return np.exp(2 * (normalize_embeddings(rows) @ normalize_embeddings(columns).T - 1))


def select_informative(state: ReviewState, *, typicality_power: float, novelty_power: float) -> int:
    """Weight each pair's risk by its similarity to other doubtful pairs, and by its distance from the decided ones."""
    scores = np.zeros(len(state.undecided))
    for concept in {concept for answer in state.undecided for concept in answer}:
        indexes = [index for index, answer in enumerate(state.undecided) if concept in answer]
        answers = [state.undecided[index] for index in indexes]
        risks = np.array([compute_risk({concept: state.suggestions[index][concept]}) for index in indexes])
        typicality = compute_similarities(answers, answers, concept) @ risks
        decided = [answer for answer in state.decided if concept in answer]
        novelty = 1.001 - compute_similarities(answers, decided, concept).max(axis=1) if decided else 1
        scores[indexes] += risks * typicality**typicality_power * novelty**novelty_power
    return int(scores.argmax())


ORDERS: dict[str, Callable[[ReviewState], int]] = {
    "least sure": select_least_sure,
    "random": lambda state: Random(len(state.undecided)).randrange(len(state.undecided)),
    "doubtful and typical": partial(select_informative, typicality_power=1, novelty_power=0),
    "doubtful and novel": partial(select_informative, typicality_power=0, novelty_power=1),
    "doubtful, typical and novel": partial(select_informative, typicality_power=1, novelty_power=1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=TUNING_SETS)
    arguments = parser.parse_args()
    print("| set | order | errors left | sure | sure and right |\n|---|---|--:|--:|--:|")
    for set_name in arguments.sets:
        questions = [
            answers for answers in load_questions(arguments.data, set_name) if len(answers) > 2 * DECIDED_COUNT
        ]
        for name, select_next in ORDERS.items() if questions else ():
            states = [next(islice(review_question(answers, select_next), DECIDED_COUNT, None)) for answers in questions]
            outcomes = [outcome for state in states for outcome in state.outcomes]
            error_count = sum(is_wrong for _, is_wrong in outcomes)
            sure_results = [not is_wrong for prediction, is_wrong in outcomes if prediction.sure]
            sure_columns = f"{len(sure_results) / len(outcomes):.1%} | {fmean(sure_results or [1]):.1%}"
            print(f"| `{set_name}` | {name} | {error_count} | {sure_columns} |", flush=True)


if __name__ == "__main__":
    main()
