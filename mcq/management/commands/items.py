import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand, CommandError, CommandParser

from mcq.engine.analysis import FEWEST_LEARNERS, Analysis, Item, analyse
from mcq.engine.schemes import Scheme
from mcq.tables.exams import Exam, ListedItem, read_exam
from tutormark.files.encodings import add_encoding_argument
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source, get_encoding_notices
from tutormark.files.writing import Cell, check_outputs, whole_or_not_at_all, write_plain_csv

OUTPUTS = ["learners.csv", "items.csv", "summary.json"]


class Command(BaseCommand):
    help = "Score an exam of choice questions and analyse its items, file to file. Inputs are CSV, TSV or XLSX."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--key", type=Path, required=True, help="item, key[, area, options]")
        add("--responses", type=Path, required=True, help="a row for each learner, a column for each item[, learner]")
        add("--out", type=Path, required=True, help=f"the folder for {', '.join(OUTPUTS)}")
        add("--scheme", type=Scheme, choices=list(Scheme), default=Scheme.ALL_OR_NOTHING, help="for multi-select items")
        add("--blank", default="", help="a text that stands for no answer")
        add_encoding_argument(parser)

    def handle(self, *, key: Path, responses: Path, out: Path, scheme: Scheme, blank: str, **options: Any) -> None:
        try:
            check_outputs([out / name for name in OUTPUTS], [key, responses])
            key_source, responses_source = (Source.from_path(path, options["encoding"]) for path in (key, responses))
            exam = read_exam(key_source, responses_source, blank)
            items = [_scored(listed, scheme) for listed in exam.items]
            analysis = analyse(items)
            _write(out, exam, items, analysis)
        except FileProblem as problem:
            raise CommandError(problem) from None
        flagged = sum(bool(finding.flag) for finding in analysis.findings)
        too_few = f"Flags need at least {FEWEST_LEARNERS} learners, so nothing is flagged."
        verdict = f"{flagged} flagged in items.csv." if analysis.has_enough_learners else too_few
        self.stderr.write(f"Scored {analysis.learners:,} learners on {len(items)} items. {verdict}", str)
        for note in [*get_encoding_notices([key_source, responses_source]), *exam.notes]:
            self.stderr.write(note, str)


def _scored(listed: ListedItem, scheme: Scheme) -> Item:
    key = listed.key(scheme)
    earned = {answer: float(key.score(answer, {}).overall) for answer in set(listed.answers)}
    scores = np.fromiter(map(earned.__getitem__, listed.answers), float)
    return Item(scores, letters=key.letters, right=key.right, answers=listed.answers)


def _write(folder: Path, exam: Exam, items: list[Item], analysis: Analysis) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileProblem(str(folder), f"this folder can't be made: {error.strerror}.") from None
    with ExitStack() as stack:
        learners, findings, summary = [stack.enter_context(whole_or_not_at_all(folder / name)) for name in OUTPUTS]
        write_plain_csv(learners, _learner_rows(exam, items))
        write_plain_csv(findings, _item_rows(exam, analysis))
        figures = {"mean_total": _rounded(analysis.mean_total), "alpha": _rounded(analysis.alpha)}
        summary.write(f"{json.dumps({'learners': analysis.learners, 'items': len(items)} | figures)}\n".encode())


def _learner_rows(exam: Exam, items: list[Item]) -> Iterator[list[Cell]]:
    scores = np.array([item.scores for item in items])
    areas = [scores[[listed.area == area for listed in exam.items]].mean(axis=0) for area in exam.areas]
    figures = np.column_stack([scores.sum(axis=0), *areas]).round(6).tolist()
    yield ["learner", "total", *exam.areas]
    for number, (learner, own) in enumerate(zip(exam.learners, figures, strict=True), start=1):
        yield [learner.name or number, *(f"{figure:.10g}" for figure in own)]


def _item_rows(exam: Exam, analysis: Analysis) -> Iterator[list[Cell]]:
    yield ["item", "difficulty", "discrimination", "flag"]
    for listed, finding in zip(exam.items, analysis.findings, strict=True):
        yield [listed.name, _rounded(finding.difficulty), _rounded(finding.discrimination), finding.flag]


def _rounded(figure: float | None) -> float | None:
    return None if figure is None else round(figure, 6)
