"""An assessment's stored marks, as the engine's item analysis takes them."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Case, Exists, F, FloatField, OuterRef, TextField, Value, When
from django.db.models.functions import Cast

from mcq import keys
from mcq.engine.analysis import Analysis, Item, analyse
from mcq.engine.keys import Key
from tutormark.courses.models import Assessment, Attempt, Question, Response
from tutormark.courses.results import DECIDED


def analyse_assessment(assessment: Assessment, questions: Sequence[Question]) -> tuple[Analysis | None, dict[int, Key]]:
    """Of each learner's first attempt, once it is fully marked: a second try measures practice. Also gives the keys."""
    earlier = Attempt.objects.filter(learner=OuterRef("learner"), assessment=assessment, pk__lt=OuterRef("pk"))
    attempts = assessment.attempts.filter(~Exists(earlier), state__in=DECIDED)
    keys_by_id = {pk: each.key for pk, each in keys.in_force(question.pk for question in questions).items()}
    rows = Response.objects.filter(attempt__in=attempts).values_list(
        "attempt",
        "question",
        Cast("mark__earned", FloatField()) / Cast("mark__out_of", FloatField()),
        Case(When(question__in=keys_by_id, then=F("text")), default=Value(""), output_field=TextField()),
    )
    places = {pk: place for place, pk in enumerate(attempts.values_list("pk", flat=True))}
    if not places or not questions:
        return None, keys_by_id
    columns = {question.pk: ([np.nan] * len(places), [""] * len(places)) for question in questions}
    for attempt, question, score, ticked in rows.iterator(10_000):
        if attempt in places and question in columns:
            scores, answers = columns[question]
            scores[places[attempt]], answers[places[attempt]] = score, ticked
    items = [_item(question, keys_by_id.get(question.pk), *columns[question.pk]) for question in questions]
    return analyse(items), keys_by_id


def _item(question: Question, key: Key | None, scores: list[float], answers: list[str]) -> Item:
    letters, right = (key.letters, key.right) if key else ("", "")
    return Item(np.array(scores, dtype=float), float(question.marks), letters, right, answers)
