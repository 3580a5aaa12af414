from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand, CommandError, CommandParser

from mcq.engine.gpnn.network import Array
from mcq.engine.gpnn.training import train
from mcq.tables.patterns import IRRELEVANT, ListedExamples, read_examples, read_patterns
from tutormark.courses.totals import figure
from tutormark.files.encodings import add_encoding_argument
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source, get_encoding_notices
from tutormark.files.writing import Cell, check_outputs, whole_or_not_at_all, write_plain_csv


class Command(BaseCommand):
    help = "Learn an expert's scores for patterns of ticks, and score other patterns. Inputs are CSV, TSV or XLSX."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--examples", type=Path, required=True, help="pattern, and a column of scores for each criterion")
        add("--predict", type=Path, required=True, help="pattern")
        add("--out", type=Path, required=True, help="the CSV to write")
        add("--seed", type=int, default=0)
        add("--network-only", action="store_true", help="ask the networks even about the examples' own patterns")
        add_encoding_argument(parser)

    def handle(
        self, *, examples: Path, predict: Path, out: Path, seed: int, network_only: bool, **options: Any
    ) -> None:
        try:
            check_outputs([out], [examples, predict])
            examples_source = Source.from_path(examples, options["encoding"])
            listed = read_examples(examples_source)
            patterns = read_patterns(Source.from_path(predict, options["encoding"]), listed.options)
            with whole_or_not_at_all(out) as file:
                scores = self._predict(listed, list(set(patterns)), abs(seed)) | ({} if network_only else listed.scores)
                write_plain_csv(file, _rows(listed.criteria, patterns, scores))
        except FileProblem as problem:
            raise CommandError(problem) from None
        for notice in get_encoding_notices([examples_source]):
            self.stderr.write(notice, str)

    def _predict(self, listed: ListedExamples, patterns: list[str], seed: int) -> dict[str, dict[str, Decimal]]:
        columns = {name: [scores[name] for scores in listed.scores.values()] for name in listed.criteria}
        targets = {name: np.array(column, dtype=float) for name, column in columns.items() if IRRELEVANT not in column}
        known, asked = _ticks(list(listed.scores), listed.options), _ticks(patterns, listed.options)
        scores = {pattern: dict.fromkeys(listed.criteria, IRRELEVANT) for pattern in patterns}
        for name, network in train(known, targets, seed).items():
            worst = np.abs(network.predict(known) - targets[name]).max()
            self.stderr.write(f"{name}: the network is within {worst:.3f} of every example.", str)
            for pattern, score in zip(patterns, network.predict(asked), strict=True):
                scores[pattern][name] = Decimal(f"{score:.3f}")
        return scores


def _rows(criteria: list[str], patterns: list[str], scores: dict[str, dict[str, Decimal]]) -> Iterator[list[Cell]]:
    yield ["pattern", *criteria]
    for pattern in patterns:
        yield [pattern, *(Decimal(figure(scores[pattern][name])) for name in criteria)]


def _ticks(patterns: list[str], options: int) -> Array:
    return np.array([list(pattern) for pattern in patterns], dtype=float).reshape(len(patterns), options)
