"""The demo's open questions. Their suggestions come from the real engine, and their marks from `samples.toml`."""

import random
import tomllib
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from django.utils import timezone
from rich.console import Console
from rich.progress import track

from grading import rubrics
from grading.engine.scoring import ANY_COUNTS, Rule, compute_full_marks
from grading.engine.types import ModelsUnavailable, Predictor
from grading.review import decisions, regrading
from grading.suggesting import model_loader, premarking, suggestions
from tutormark.courses import authoring, regrades, release
from tutormark.courses.collected import Script, store_scripts
from tutormark.courses.kinds import Demo
from tutormark.courses.models import Assessment, Question, Response
from tutormark.courses.person import Person

Sample = dict[str, Any]
# The question, and the sample that holds its answers.
Asked = list[tuple[Question, Sample]]

BATCH = 500
# Of the generated attempts, every tenth is left to review.
LEFT_OPEN = 10


def _samples() -> list[Sample]:
    return tomllib.loads(files("grading").joinpath("samples.toml").read_text("utf-8"))["assessment"]


def add_samples(demo: Demo) -> None:
    draw = random.Random(0)
    for sample in sorted(_samples(), key=lambda each: -each["weeks_ago"]):
        assessment = demo.course.assessments.create(
            title=sample["title"],
            instructions=sample["instructions"],
            is_open=True,
            attempts_allowed=2,
            shows_missed=sample["released"],
        )
        asked = [(_add_question(demo, assessment, each), each) for each in sample["question"]]
        named = [demo.learner, *demo.classmates] if sample["released"] else demo.classmates
        choices = list(zip(*(_dealt(each["answers"], len(named), draw) for _, each in asked), strict=True))
        people = [Person(each.name, each.email) for each in named] + demo.simulated(len(choices) - len(named))
        responses = store_scripts(
            assessment, [_script(person, asked, own) for person, own in zip(people, choices, strict=True)]
        )
        assessment.attempts.update(submitted_at=timezone.now() - timedelta(weeks=sample["weeks_ago"]))
        _premark(assessment, responses)
        if sample["released"]:
            _decide(demo, asked, responses)
            release.release(assessment, demo.tutor)
            _regrade(demo, asked)


def _dealt(answers: list[Sample], in_order: int, draw: random.Random) -> list[int]:
    """The place of each learner's answer. The first learners get theirs in order, and the rest at random."""
    places = [place for place, answer in enumerate(answers) for _ in range(answer.get("copies", 1))]
    return places[:in_order] + draw.sample(places[in_order:], len(places) - in_order)


def _regrade(demo: Demo, asked: Asked) -> None:
    for question, sample in asked:
        for answer in (each for each in sample["answers"] if "regrade" in each):
            response, wanted = question.responses.get(text=answer["text"]), answer["regrade"]
            regrade = regrades.ask(response.attempt, response.marks.get(), wanted["reason"])
            if "reply" in wanted:
                ticks = regrading.ticks(regrade.mark)
                present = [ticks[number - 1].concept_id for number in wanted["has"]]
                regrades.reply(regrade, wanted["reply"], demo.tutor, seen_mark=regrade.mark_id, present=present)


def add_marked_answers(demo: Demo, count: int) -> None:
    """Generated learners draw their answers from the samples, so the engine has only those to read."""
    assessment = demo.course.assessments.create(title=f"{count:,} generated answers")
    samples = [each for sample in _samples() for each in sample["question"]][:5]
    asked = [(_add_question(demo, assessment, each), each) for each in samples]
    draw, in_force = random.Random(count), rubrics.in_force(question.pk for question, _ in asked)
    starts = range(0, count, len(asked))
    for first in track(range(0, len(starts), BATCH), "Generating", console=Console(stderr=True), transient=True):
        scripts = [
            _script(
                Person(f"Generated learner {start // len(asked) + 1:06}", ""),
                asked,
                [draw.randrange(len(each["answers"])) for _, each in asked[: count - start]],
            )
            for start in starts[first : first + BATCH]
        ]
        responses = store_scripts(assessment, scripts)
        # Deciding comes between the engine and the queue, so that only what stays open is given a place in it.
        if predictor := _finder_if_available():
            premarking.store(premarking.find_unknown(responses, in_force, predictor), predictor.version)
        _decide(demo, asked, [each for each in responses if each.attempt_id % LEFT_OPEN])
        _premark(assessment, [each for each in responses if not each.attempt_id % LEFT_OPEN])
    release.release(assessment, demo.tutor)


def _add_question(demo: Demo, assessment: Assessment, sample: Sample) -> Question:
    question = Question(assessment=assessment, kind=rubrics.KIND, text=sample["text"], marks=sample.get("marks", 1))
    authoring.save_question(
        question, {demo.areas[name]: level for name, level in sample["areas"].items() if name in demo.areas}
    )
    concepts = [(text, Decimal(weight)) for text, weight in sample["concepts"]]
    rule = next((rule for rule, count in ANY_COUNTS.items() if count == sample.get("any")), Rule.ALL)
    full_marks = compute_full_marks(rule, [weight for _, weight in concepts])
    rubrics.add_version(question, rubrics.Wording(concepts, full_marks, sample["model_answer"], rule=rule), demo.tutor)
    return question


def _script(learner: Person, asked: Asked, choices: Sequence[int]) -> Script:
    responses = [
        Response(question=question, text=sample["answers"][choice]["text"])
        for (question, sample), choice in zip(asked, choices, strict=False)
    ]
    return Script(learner, False, responses)


def _premark(assessment: Assessment, responses: list[Response]) -> None:
    """Now if the models are here, and otherwise on the worker once they are."""
    premarking.queue(assessment, responses)
    predictor = _finder_if_available()
    if predictor and (waiting := list(premarking.waiting(assessment))):
        premarking.premark_these(waiting, assessment, predictor, model_loader.active_training(assessment.course_id))


@cache
def _finder_if_available() -> Predictor | None:
    try:
        return model_loader.load_standard_predictor()
    except ModelsUnavailable:
        return None


def _decide(demo: Demo, asked: Asked, responses: list[Response]) -> None:
    in_force = rubrics.in_force(question.pk for question, _ in asked)
    stored = suggestions.stored_suggestions(responses, (pk for rubric in in_force.values() for pk in rubric.weights))
    labels = {
        (question.pk, answer["text"]): answer["has"] for question, sample in asked for answer in sample["answers"]
    }
    marks = []
    for response in responses:
        rubric = in_force[response.question_id]
        ids = list(rubric.weights)
        present = frozenset(ids[number - 1] for number in labels[response.question_id, response.text])
        suggested = {pk: each.prediction.present for pk in ids if (each := stored.get((pk, response.digest)))}
        decision = decisions.Decision(present, suggested)
        marks.append(decisions.decided_mark(response, rubric, decision, demo.tutor, stored))
    decisions.record(marks)
