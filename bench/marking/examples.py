"""A labelled pair, and how to read them from a set's folder."""

from dataclasses import dataclass
from pathlib import Path

from grading.engine.types import Pair
from training.datasets import read_rows


@dataclass(frozen=True)
class Example:
    pair: Pair
    present: bool


def labelled(folder: Path) -> list[Example]:
    """The pairs of `truth.csv`, in its order."""
    answers = {row["answer_id"]: row["answer"] for row in read_rows(folder / "answers.csv")}
    rubric = {row["concept_id"]: row for row in read_rows(folder / "rubric.csv")}
    examples = []
    for row in read_rows(folder / "truth.csv"):
        concept = rubric[row["concept_id"]]
        pair = Pair(concept["question"], concept["concept"], answers[row["answer_id"]])
        examples.append(Example(pair, row["present"] == "1"))
    return examples
