import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from grading.engine.marking import mark
from grading.engine.scoring import earned
from grading.engine.types import BLANK, ModelsUnavailable, Pair, Prediction, Span
from grading.importing.tables import FullMarks, ListedAnswer, ListedConcept, read_answers, read_marked, read_rubric
from grading.suggesting import model_loader
from tutormark.courses.totals import figure, percent, ratio
from tutormark.files.encodings import add_encoding_argument
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source, get_encoding_notices
from tutormark.files.writing import Cell, check_outputs, whole_or_not_at_all, write_plain_csv

Suggested = list[tuple[ListedAnswer, ListedConcept, Prediction]]


class Command(BaseCommand):
    help = "Pre-mark a table of answers against a rubric, file to file. Inputs are CSV, TSV or XLSX."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "--rubric",
            type=Path,
            required=True,
            help="question_id, question, concept_id, concept, weight[, full_marks]",
        )
        add("--answers", type=Path, required=True, help="answer_id, question_id, answer")
        add("--marked", type=Path, help="earlier decisions to learn from: question_id, answer, concept_id, present")
        add("--out", type=Path, required=True, help="the CSV to write, with a row for each answer and concept")
        add("--scores", type=Path, help="a CSV to write, with each answer's score from 0 to 100")
        add(
            "--full-marks",
            type=FullMarks,
            choices=list(FullMarks),
            help="what earns full marks where weights total more than 100 and the rubric doesn't say",
        )
        add_encoding_argument(parser)

    def handle(self, **options: Any) -> None:
        try:
            check_outputs(
                [options["out"], options["scores"]], [options["rubric"], options["answers"], options["marked"]]
            )
            self._grade(options)
        except (FileProblem, ModelsUnavailable) as problem:
            raise CommandError(problem) from None

    def _grade(self, options: dict[str, Any]) -> None:
        names = [name for name in ("rubric", "answers", "marked") if options[name]]
        sources = {name: Source.from_path(options[name], options["encoding"]) for name in names}
        questions = read_rubric(sources["rubric"])
        full_marks = {id: question.full_marks(options["full_marks"]) for id, question in questions.items()}
        answers = read_answers(sources["answers"], questions)
        marked = list(read_marked(sources["marked"], questions)) if options["marked"] else []
        with ExitStack() as stack:
            out = stack.enter_context(whole_or_not_at_all(options["out"]))
            scores = stack.enter_context(whole_or_not_at_all(options["scores"])) if options["scores"] else None
            suggested = self._suggest(answers, marked)
            write_plain_csv(out, _suggestion_rows(suggested))
            if scores:
                write_plain_csv(scores, _score_rows(suggested, full_marks))
        for notice in get_encoding_notices(sources.values()):
            self.stderr.write(notice, str)

    def _suggest(self, answers: list[ListedAnswer], marked: list[tuple[Pair, bool]]) -> Suggested:
        """An empty answer needs no model."""
        cases = [(answer, concept) for answer in answers for concept in answer.question.concepts.values()]
        pairs = [Pair(answer.question.text, each.text, answer.text) for answer, each in cases if answer.text.strip()]
        predictions = iter(self._mark(pairs, marked) if pairs else [])
        return [(answer, concept, next(predictions) if answer.text.strip() else BLANK) for answer, concept in cases]

    def _mark(self, pairs: list[Pair], marked: list[tuple[Pair, bool]]) -> list[Prediction]:
        predictor = model_loader.load_standard_predictor()
        console = Console(stderr=True, highlight=False)
        started = time.perf_counter()
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Marking", total=len(pairs) + len(marked))
            predictions = mark(predictor, pairs, marked, lambda count: progress.advance(bar, count))
        seconds = time.perf_counter() - started
        console.print(f"Marked {len(pairs):,} pairs in {seconds:.1f} s ({len(pairs) / seconds:.1f} pairs/s).")
        return predictions


def _suggestion_rows(suggested: Suggested) -> Iterator[list[Cell]]:
    yield ["answer_id", "concept_id", "probability", "present", "sure", "spans", "contradictions"]
    for answer, concept, found in suggested:
        # Rounded down, so that the figure never reads 0.5 beside an absent concept.
        probability = f"{int(found.probability * 10_000) / 10_000:.4f}"
        evidence = _spans(found.evidence if found.present else ())
        yield [
            answer.id,
            concept.id,
            probability,
            int(found.present),
            int(found.sure),
            evidence,
            _spans(found.contradictions),
        ]


def _spans(spans: tuple[Span, ...]) -> str:
    return ";".join(f"{start}-{end}" for start, end in spans)


def _score_rows(suggested: Suggested, full_marks: Mapping[str, Decimal]) -> Iterator[list[Cell]]:
    weights: dict[tuple[str, str], list[Decimal]] = defaultdict(list)
    for answer, concept, found in suggested:
        weights[answer.id, answer.question.id].append(concept.weight * found.present)
    yield ["answer_id", "question_id", "score"]
    for (answer_id, question_id), present in weights.items():
        out_of = full_marks[question_id]
        yield [answer_id, question_id, figure(percent(ratio(earned(present, out_of), out_of)))]
