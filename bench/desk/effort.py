"""Counts a tutor's actions and words on labelled sets, by each route through the desk, beside marking by hand.

python -m bench.desk.effort DATA [SET ...]

The suggestions are the real engine's, and the decisions go through the site's own operations on a new database.
"""

import argparse
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import django

from bench.desk.simulation import MEASURING_SETS
from bench.marking.predictions import predict_with_cache
from grading.engine.types import Pair, Prediction
from training.datasets import read_rows

# Given a `Tutor`, it yields the name of each step after taking it.
Route = Callable[[Any, Random], Iterator[str]]


class CachedPredictor:
    version = "bench"

    def __init__(self, folder: Path) -> None:
        answers = read_rows(folder / "answers.csv")
        pairs = [
            Pair(concept["question"], concept["concept"], answer["answer"])
            for concept in read_rows(folder / "rubric.csv")
            for answer in answers
            if answer["question_id"] == concept["question_id"]
        ]
        self._found = dict(zip(map(_key, pairs), predict_with_cache(folder.name, pairs), strict=True))

    def predict(self, pairs: Sequence[Pair], progress: Any = None) -> list[Prediction]:
        return [self._found[_key(pair)] for pair in pairs]


def _key(pair: Pair) -> tuple[str, ...]:
    return tuple(" ".join(text.split()) for text in (pair.question, pair.concept, pair.answer))


def one_by_one(tutor: Any, chance: Random) -> Iterator[str]:
    tutor.review_one_by_one()
    yield "one by one"


def in_bulk(opens: str) -> Route:
    def route(tutor: Any, chance: Random) -> Iterator[str]:
        tutor.confirm_groups()
        yield "groups"
        tutor.tick_concepts(sure_ones=False, opens=opens)
        yield "unsure lists"
        tutor.confirm_sure_ones(chance)
        yield "samples"
        tutor.tick_concepts(sure_ones=True, opens=opens)
        yield "other lists"
        yield from one_by_one(tutor, chance)

    return route


def sample_then_review(tutor: Any, chance: Random) -> Iterator[str]:
    tutor.confirm_sure_ones(chance)
    yield "samples"
    yield from one_by_one(tutor, chance)


ROUTES: dict[str, Route] = {
    "one by one": one_by_one,
    "the sure ones, then one by one": sample_then_review,
    "in bulk, on the evidence alone": in_bulk("never"),
    "in bulk, opening the answer before a correction": in_bulk("disagrees"),
}


def premarked(folder: Path, user: Any) -> Any:
    from django.core.files.base import ContentFile

    from grading.importing import uploads
    from grading.importing.tables import FullMarks
    from grading.suggesting import premarking
    from tutormark.courses.models import Assessment, Course
    from tutormark.jobs.running import run_job

    course = Course.objects.create(title=folder.name)
    upload = uploads.keep(
        course, *(ContentFile((folder / name).read_bytes(), name) for name in ("rubric.csv", "answers.csv"))
    )
    uploads.confirm(
        upload,
        Assessment(course=course, title=folder.name),
        user,
        next(iter(FullMarks)),
        fills_gaps=False,
        learner_choices={},
    )
    upload.refresh_from_db()
    run_job(upload.job_id)
    predictor = CachedPredictor(folder)
    while premarking.waiting(upload.assessment).exists():
        premarking.premark_batch(upload.assessment, predictor)
    return upload.assessment


def replay(folder: Path, seeds: int) -> None:
    from django.db import transaction

    from bench.desk.tutor import Label, Tutor, length
    from grading.models import Concept, Suggestion
    from tutormark.accounts.models import User
    from tutormark.courses.models import Response

    user = User.objects.create_user(folder.name)
    assessment = premarked(folder, user)
    answers = {each.code: each for each in Response.objects.filter(question__assessment=assessment)}
    concepts = {each.code: each for each in Concept.objects.filter(question__assessment=assessment)}
    pairs = [
        (one, other) for one in answers.values() for other in concepts.values() if one.question_id == other.question_id
    ]
    found = {(each.concept_id, each.digest): each.prediction for each in Suggestion.objects.all()}
    labels = {
        (answer.pk, concept.pk): Label(prediction.present, prediction.evidence, is_known=False)
        for answer, concept in pairs
        for prediction in [found[concept.pk, answer.digest]]
    }
    for row in read_rows(folder / "truth.csv"):
        spans = tuple((int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", row.get("spans", "")))
        labels[answers[row["answer_id"]].pk, concepts[row["concept_id"]].pk] = Label(row["present"] == "1", spans)
    actions = len(labels) + len(answers)
    words = sum(length(answer.text) + length(concept.text) for answer, concept in pairs)
    # A practised tutor presses a key only for a concept that is there, knows the rubric, and reads an answer once.
    fewest_actions = sum(label.present for label in labels.values()) + len(answers)
    fewest_words = sum(length(answer.text) for answer in answers.values())
    print(f"\n{folder.name}: {len(answers):,} answers and {len(labels):,} decisions")
    print(f"By hand: {actions:,} actions and {words:,} words. Practised: {fewest_actions:,} and {fewest_words:,}.\n")
    print(
        "| route | actions | words | right | actions, practised | words, practised | batches | actions/words by step |"
    )
    print("|---|" + "--:|" * 7)
    for name, route in ROUTES.items():
        for seed in range(1 if route is one_by_one else seeds):
            with transaction.atomic():
                tutor = Tutor(user, assessment, labels)
                totals = [(step, tutor.actions, tutor.answer_words) for step in route(tutor, Random(seed))]
                steps = ", ".join(
                    f"{step} {(action_count - before[1]) / fewest_actions:.0%}"
                    f"/{(word_count - before[2]) / fewest_words:.0%}"
                    for before, (step, action_count, word_count) in pairwise([("", 0, 0), *totals])
                )
                shares = [
                    tutor.actions / actions,
                    (tutor.answer_words + tutor.concept_words) / words,
                    tutor.share_right(),
                    tutor.actions / fewest_actions,
                    tutor.answer_words / fewest_words,
                ]
                batches = ", ".join(f"{each.size} {each.state}" for each in assessment.sure_batches.order_by("pk"))
                print(
                    f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} | {batches} | {steps} |", flush=True
                )
                transaction.set_rollback(True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=MEASURING_SETS)
    parser.add_argument("--seeds", type=int, default=1, help="how many random samples to try each route with")
    args = parser.parse_args()
    with TemporaryDirectory() as data:
        os.environ.update(DJANGO_SETTINGS_MODULE="tutormark.settings", TUTORMARK_DATA=data)
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        for name in args.sets:
            replay(args.data / name, args.seeds)


if __name__ == "__main__":
    main()
