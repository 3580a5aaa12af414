"""Reading labelled answers: the cases in this directory, and public sets in the layout of `tutormark grade`."""

import csv
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grading.engine.types import Span

CASES_DIRECTORY = Path(__file__).with_name("cases")
HELD_OUT_DIRECTORY = Path(__file__).with_name("held_out")
VALIDATION_PERCENT = 10


@dataclass(frozen=True)
class Label:
    concept: str
    present: bool
    # None where the set does not say.
    contradicted: bool | None = None
    evidence: tuple[Span, ...] | None = None


@dataclass(frozen=True)
class LabeledAnswer:
    source: str
    language: str
    question: str
    text: str
    labels: tuple[Label, ...]
    style: str = ""
    # Answers with the same key are on the same side of the validation split.
    split_key: str = ""

    @property
    def is_validation(self) -> bool:
        return zlib.crc32(self.split_key.encode()) % 100 < VALIDATION_PERCENT


def load_cases(directory: Path) -> Iterator[LabeledAnswer]:
    """Yield the answers of each JSON Lines file in `directory`, without the labels that were dropped."""
    for path in sorted(directory.glob("*.jsonl")):
        for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            for answer in case["answers"]:
                labels = tuple(
                    _parse_label(concept, letter, spans)
                    for concept, letter, spans in zip(
                        case["concepts"], answer["labels"], answer["evidence"], strict=True
                    )
                    if letter != "?"
                )
                if labels:
                    question = case["question"]
                    yield LabeledAnswer(
                        "cases", case["language"], question, answer["text"], labels, answer["style"], question
                    )


def _parse_label(concept: str, letter: str, spans: list[list[int]]) -> Label:
    if letter == "N":
        return Label(concept, present=False)
    return Label(concept, letter == "P", letter == "C", tuple((start, end) for start, end in spans))


def load_public_set(directory: Path, language: str, file_name: str) -> Iterator[LabeledAnswer]:
    rubric = {row["concept_id"]: row for row in read_rows(directory / "rubric.csv")}
    texts = {row["answer_id"]: row["answer"] for row in read_rows(directory / "answers.csv")}
    labels = defaultdict(list)
    for index, row in enumerate(read_rows(directory / file_name)):
        concept = rubric[row["concept_id"]]
        text = row["answer"] if "answer" in row else texts[row["answer_id"]]
        key = concept["question_id"], concept["question"], row.get("answer_id", index), text
        labels[key].append(Label(concept["concept"], row["present"] == "1"))
    for (question_id, question, _answer_id, text), answer_labels in labels.items():
        # The two sides of a debate share a topic. The SAF sets have too few questions to hold any out.
        split_key = text if file_name == "marked.csv" else question_id.removesuffix("-for").removesuffix("-against")
        if text.strip():
            yield LabeledAnswer(directory.name, language, question, text, tuple(answer_labels), split_key=split_key)


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))
