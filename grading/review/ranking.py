"""Working out each open answer's place in the queue, on a worker, so that no tutor waits for it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from math import prod

from django.db import transaction
from django.db.models import F

from grading import rubrics
from grading.auditing import audit
from grading.engine.check_flag import get_error_probability, needs_check
from grading.engine.types import Prediction
from grading.models import Place, Rubric
from grading.review import error_estimates
from grading.suggesting import suggestions
from grading.suggesting.precedents import UNKNOWN
from grading.verdicts import Verdicts
from tutormark.courses.models import Question, Response
from tutormark.courses.totals import Weighting, percent, ratio, tally
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run

# A decision ranks again this many answers from the front of the queue, and as many of those ranked longest ago.
BATCH = 500


def queue(question_ids: Iterable[int]) -> None:
    for pk in sorted(set(question_ids)):
        rank_again.enqueue(question_id=pk)


@transaction.atomic
def start_over(question_ids: Collection[int]) -> None:
    """For a change that bears on every answer."""
    Place.objects.filter(question__in=question_ids).delete()
    queue(question_ids)


@task("grading.rank_again", Queue.GENERAL)
def rank_again(run: Run, question_id: int) -> None:
    places = Place.objects.filter(question=question_id)
    closed = places.exclude(response__state=Response.State.REVIEW)
    settled = list(closed.values_list("response__attempt", flat=True))
    closed.delete()
    for start in range(0, len(settled), BATCH):
        _update_totals(settled[start : start + BATCH])
    unranked = Response.objects.filter(question=question_id, state=Response.State.REVIEW, queue_place=None)
    front = places.order_by("-doubt", "pk").values("pk")[:BATCH]
    stalest = places.exclude(pk__in=front).order_by("ranked_at", "pk")[:BATCH]
    ids = sorted({pk for each in (unranked, front, stalest) for pk in each.values_list("pk", flat=True)})
    for start in range(0, len(ids), BATCH):
        rank(ids[start : start + BATCH])
        run.checkpoint()
    error_estimates.request_estimates([question_id])


def rank(response_ids: Sequence[int]) -> None:
    to_review = Response.objects.filter(pk__in=response_ids, state=Response.State.REVIEW)
    responses = list(to_review.select_related("mark"))
    drawn = set(audit.in_audit(to_review).values_list("pk", flat=True))
    places = [
        Place(response=each, question_id=each.question_id, doubt=Place.BLIND) for each in responses if each.pk in drawn
    ]
    for question, rubric in rubrics.in_force(each.question_id for each in responses).items():
        shown = [each for each in responses if each.question_id == question and each.pk not in drawn]
        found = {concept: suggestions.suggest_each(shown, concept) for concept in rubric.weights}
        places += [
            _place(each, rubric, {concept: by_id.get(each.pk) for concept, by_id in found.items()}) for each in shown
        ]
    _store(places, "doubt", "is_contradicted", "score", "ranked_at")
    _update_totals({each.attempt_id for each in responses})


def _place(response: Response, rubric: Rubric, predictions: Mapping[int, Prediction | None]) -> Place:
    verdicts = Verdicts.standing(response.mark)
    undecided = {concept: each for concept, each in predictions.items() if concept not in verdicts.by_concept}
    found = [each or UNKNOWN for each in undecided.values()]
    risk = 1 - prod(1 - get_error_probability(prediction) for prediction in found)
    present = verdicts.present | {concept for concept, each in undecided.items() if each and each.present}
    if not predictions or any(map(needs_check, found)):
        tier = Place.CHECK
    else:
        tier = Place.SURE if all(prediction.sure for prediction in found) else Place.UNSURE
    return Place(
        response=response,
        question_id=response.question_id,
        doubt=tier + round(100 * risk),
        is_contradicted=any(each.contradictions for each in found),
        score=percent(rubric.score(present)) if predictions and all(undecided.values()) else None,
    )


def _update_totals(attempt_ids: Collection[int]) -> None:
    """Each attempt is judged by those of its answers that have a mark or a suggestion."""
    answers = Response.objects.filter(attempt__in=attempt_ids)
    counted = Question.objects.filter(pk__in=answers.values("question"), is_dropped=False)
    weightings = {pk: Weighting(marks, {}) for pk, marks in counted.values_list("pk", "marks")}
    known = defaultdict(list)
    columns = ["attempt", "question", "mark__earned", "mark__out_of", "queue_place__score"]
    for attempt, question, earned, out_of, suggested in answers.values_list(*columns):
        if question in weightings and (earned, suggested) != (None, None):
            score = ratio(suggested, Decimal(100)) if earned is None else ratio(earned, out_of)
            known[attempt].append((score, weightings[question]))
    changed = []
    for place in Place.objects.filter(response__attempt__in=attempt_ids).annotate(attempt=F("response__attempt")):
        total = float(tally(known[place.attempt]).total) if place.attempt in known else None
        if total != place.total:
            place.total = total
            changed.append(place)
    _store(changed, "total")


def _store(places: Sequence[Place], *fields: str) -> None:
    """In one order always, so that two workers never wait for each other's rows."""
    in_order = sorted(places, key=lambda each: each.pk)
    Place.objects.bulk_create(in_order, update_conflicts=True, unique_fields=["response"], update_fields=fields)
