"""Writing the held-out classroom cases in the layout of the public sets."""

import csv
from pathlib import Path

from training.datasets import HELD_OUT_DIRECTORY, load_cases

NAME = "classroom"


def write_classroom_set(parent_directory: Path) -> Path:
    question_ids: dict[str, str] = {}
    concept_ids: dict[tuple[str, str], str] = {}
    answer_rows, truth_rows = [], []
    for index, answer in enumerate(load_cases(HELD_OUT_DIRECTORY)):
        question_id = question_ids.setdefault(answer.question, f"q{len(question_ids)}")
        answer_rows.append([f"a{index}", question_id, answer.text])
        for label in answer.labels:
            concept_id = concept_ids.setdefault((answer.question, label.concept), f"c{len(concept_ids)}")
            spans = ";".join(f"{start}-{end}" for start, end in label.evidence or ()) if label.present else ""
            truth_rows.append([f"a{index}", concept_id, int(label.present), spans, answer.style])
    rubric_rows = [
        [question_ids[question], question, concept_id, concept, 1]
        for (question, concept), concept_id in concept_ids.items()
    ]
    directory = parent_directory / NAME
    directory.mkdir()
    _write_rows(directory / "rubric.csv", "question_id question concept_id concept weight", rubric_rows)
    _write_rows(directory / "answers.csv", "answer_id question_id answer", answer_rows)
    _write_rows(directory / "truth.csv", "answer_id concept_id present spans kind", truth_rows)
    return directory


def _write_rows(path: Path, columns: str, rows: list[list]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns.split(), *rows])
