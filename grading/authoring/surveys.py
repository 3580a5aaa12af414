"""Statements that many answers make and no concept covers. A random sample is read, so a large class costs no more."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet

from grading import rubrics
from grading.auditing import audit
from grading.engine.other_wordings import predict_any_wording
from grading.engine.sentences import sentences
from grading.engine.themes import Said, themes
from grading.engine.types import Predictor, Span
from grading.engine.wording import words
from grading.models import Rubric, Survey
from grading.suggesting import model_loader, premarking, suggestions
from grading.verdicts import Verdicts
from tutormark.courses.models import Question, Response
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run

# The sample ends at whichever comes first: answers, or different unmatched sentences.
MOST_ANSWERS, MOST_SENTENCES = 2000, 1500
BATCH = 250
FEWEST_WORDS = 3
CHECKED, SHOWN, EXAMPLES = 24, 10, 3
# Cosines: from the first a statement only repeats the question, and from the second it may be a concept's wording.
ECHO, NEAR = 0.9, 0.5

# An answer's id, and a sentence's start and end in it.
Place = tuple[int, int, int]


@dataclass(frozen=True)
class Statement:
    text: str
    also: list[str]
    answers: int
    # The id of the concept that it is most like, if any.
    near: int | None


def answers_to(question: Question) -> QuerySet[Response]:
    """That a sentence matches no concept would give away a suggestion that the blind audit hides."""
    read = question.responses.filter(state__in=[Response.State.REVIEW, Response.State.DECIDED])
    return audit.outside_audit(read).exclude(text="")


@transaction.atomic
def start(question: Question) -> None:
    job = survey_answers.enqueue(question_id=question.pk)
    Survey.objects.update_or_create(question=question, defaults={"job": job, "rubric": None, "statements": []})


def statements(survey: Survey) -> list[Statement]:
    ids = [pk for each in survey.statements for pk, _, _ in each["examples"]]
    texts = dict(Response.objects.filter(pk__in=ids).values_list("pk", "text"))
    return [
        Statement(examples[0], examples[1:], each["answers"], each["near"])
        for each in survey.statements
        if (examples := [texts[pk][start:end] for pk, start, end in each["examples"] if texts.get(pk)])
    ]


@task("grading.survey_answers", Queue.MARKING)
def survey_answers(run: Run, question_id: int) -> None:
    if (question := Question.objects.filter(pk=question_id).select_related("assessment").first()) is None:
        return
    predictor = premarking.load_predictor_or_postpone(run, model_loader.active_training(question.assessment.course_id))
    rubric = rubrics.rubric_of(question)
    ids = list(answers_to(question).order_by("pk").values_list("pk", flat=True))
    places: dict[tuple[str, ...], list[Place]] = defaultdict(list)
    texts: dict[tuple[str, ...], str] = {}
    read = 0
    for response, spans in _unmatched(random.Random(question_id).sample(ids, min(len(ids), MOST_ANSWERS)), rubric):
        if len(places) >= MOST_SENTENCES:
            break
        read += 1
        for start, end in spans:
            if len(key := tuple(words(response.text[start:end]))) >= FEWEST_WORDS:
                places[key].append((response.pk, start, end))
                texts.setdefault(key, response.text[start:end])
    found = _frequent(list(texts.values()), list(places.values()), rubric, predictor) if places else []
    Survey.objects.filter(question=question).update(
        rubric=rubric, answers=len(ids), answers_read=read, statements=found
    )


def _unmatched(ids: Sequence[int], rubric: Rubric) -> Iterator[tuple[Response, list[Span]]]:
    """Each answer's sentences that are evidence of nothing: by the tutor's word if there is one, or the engine's."""
    for first in range(0, len(ids), BATCH):
        batch = ids[first : first + BATCH]
        responses = Response.objects.select_related("mark").in_bulk(batch)
        stored = suggestions.stored_suggestions(responses.values(), rubric.weights)
        predictions = {key: each.prediction for key, each in stored.items()}
        for response in filter(None, map(responses.get, batch)):
            verdicts = Verdicts.standing(response.mark).by_concept
            used: list[Span] = []
            for concept in rubric.weights:
                said = verdicts.get(concept) or predictions.get((concept, response.digest))
                used += said.evidence if said and said.present else ()
            yield response, [span for span in sentences(response.text) if not any(_meet(span, each) for each in used)]


def _meet(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _frequent(texts: list[str], places: list[list[Place]], rubric: Rubric, predictor: Predictor) -> list[dict]:
    criteria = list(rubric.criteria.all())
    embed = model_loader.load_standard_predictor().meanings
    meanings = embed(texts)
    question, *concepts = embed([rubric.question_text, *(each.concept.text for each in criteria)])
    said = [Said(text, frozenset(pk for pk, _, _ in own)) for text, own in zip(texts, places, strict=True)]
    found: list[dict] = []
    for theme in sorted(islice(themes(said, meanings), CHECKED), key=lambda theme: -theme.answers):
        typical = theme.members[0]
        if theme.answers < 2 or len(found) == SHOWN:
            break
        # Evidence is only an answer's best sentences, so one that is left over may still state a concept.
        alone = predict_any_wording(predictor, [rubrics.pairs(rubric, each, texts[typical]) for each in criteria])
        if meanings[typical] @ question >= ECHO or any(prediction.present for prediction in alone):
            continue
        likeness = [float(meanings[typical] @ concept) for concept in concepts]
        near = criteria[likeness.index(max(likeness))].concept_id if max(likeness, default=0) >= NEAR else None
        examples = [places[member][0] for member in theme.members[:EXAMPLES]]
        found.append({"answers": theme.answers, "examples": examples, "near": near})
    return found
