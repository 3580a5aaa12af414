from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console

from labscore.engine.calibration import genetic, methods, monotone
from labscore.engine.calibration.labels import CannotCalibrate, Labels, Outline
from labscore.engine.calibration.scorers import Scorer
from labscore.tables import read_labels, read_outline, read_unscored
from tutormark.files.encodings import add_encoding_argument
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source, get_encoding_notices
from tutormark.files.writing import Cell, check_outputs, whole_or_not_at_all, write_plain_csv

INPUTS = ["steps", "sessions", "predict"]


class Command(BaseCommand):
    help = "Learn a lab procedure's scoring from experts' scores, and score new sessions. Inputs are CSV, TSV or XLSX."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add, breeding = parser.add_argument, genetic.Breeding()
        add("--steps", type=Path, required=True, help="step, group, weight (the first guess)")
        add("--sessions", type=Path, required=True, help="session_id, expert, score[, level], and a column a step")
        add("--predict", type=Path, required=True, help="session_id, and a column a step")
        add("--out", type=Path, required=True, help="the CSV to write, with each session's score from 0 to 100")
        add("--method", choices=list(methods.METHODS), default=methods.DEFAULT)
        add("--weights", type=Path, help="a CSV to write, with each step's share of 1")
        add("--seed", type=int, default=0, help="for the genetic algorithm and the networks")
        add("--fitness", choices=list(genetic.FITNESSES), default=breeding.fitness, help="for the genetic algorithm")
        add("--mutation", choices=genetic.MUTATIONS, default=breeding.mutation, help="for the genetic algorithm")
        add_encoding_argument(parser)

    def handle(self, **options: Any) -> None:
        try:
            self._calibrate(options)
        except FileProblem as problem:
            raise CommandError(problem) from None
        except CannotCalibrate as shortage:
            raise CommandError(f"{options['sessions']}: {shortage}") from None

    def _calibrate(self, options: dict[str, Any]) -> None:
        check_outputs([options["out"], options["weights"]], [options[name] for name in INPUTS])
        sources = {name: Source.from_path(options[name], options["encoding"]) for name in INPUTS}
        outline = read_outline(sources["steps"])
        labels = Labels.of(read_labels(sources["sessions"], outline.steps))
        unscored = read_unscored(sources["predict"], outline.steps)
        with ExitStack() as stack:
            out = stack.enter_context(whole_or_not_at_all(options["out"]))
            weights = stack.enter_context(whole_or_not_at_all(options["weights"])) if options["weights"] else None
            scorer, intervals = self._fit(outline, labels, options)
            scores = 100 * scorer.score(np.array([values for _, values in unscored]).reshape(-1, len(outline.steps)))
            rows = zip((id for id, _ in unscored), scores.round(4).tolist(), strict=True)
            write_plain_csv(out, [("session_id", "score"), *rows])
            if weights:
                shares = zip(outline.steps, scorer.weights().round(12).tolist(), intervals, strict=True)
                heading: list[Cell] = ["step", "weight", "low", "high"]
                write_plain_csv(weights, [heading, *([step, share, *interval] for step, share, interval in shares)])
        for notice in get_encoding_notices(sources.values()):
            self.stderr.write(notice, str)

    def _fit(self, outline: Outline, labels: Labels, options: dict[str, Any]) -> tuple[Scorer, list[list[Cell]]]:
        """Only the monotone method gives its weights an interval."""
        say = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True).print
        say(f"Fitting {options['method']} to {len(labels):,} scores.")
        if options["method"] != "monotone":
            settings = methods.Settings(abs(options["seed"]), genetic.Breeding(options["fitness"], options["mutation"]))
            return methods.fit(options["method"], outline, labels, settings), [[None, None]] * len(outline.steps)
        fitted = monotone.fit(outline, labels)
        for finding in fitted.findings():
            say(finding)
        return fitted.scorer, fitted.intervals().round(6).tolist()
