"""The decisions on a concept that the engine learns from. Nothing crosses courses, since no concept does."""

from collections.abc import Container, Iterable, Sequence
from functools import cache

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from grading.engine.online_adapter import RECENT, answer_key
from grading.engine.types import LabeledPrediction, Prediction
from grading.models import Remembered
from tutormark.courses.models import Response

UNKNOWN = Prediction(probability=0.5, sure=False)
# How many older corrections of the evidence are learned from, and how many older decisions on each very same text.
CITED, SAME = 30, 20

# Thousands of learners may give one answer, so each text has a limit of its own. The ORM can say that only with a
# subquery a text, which takes ten times as long to build as to run.
_WORTH_READING = """
    SELECT id FROM (
        SELECT id FROM grading_remembered WHERE concept_id = %s AND response_id NOT IN ({own})
        ORDER BY id DESC LIMIT {recent}
    ) AS recent
    UNION ALL SELECT id FROM (
        SELECT id FROM grading_remembered WHERE concept_id = %s AND response_id NOT IN ({own}) AND chosen IS NOT NULL
        ORDER BY id DESC LIMIT {cited}
    ) AS cited
    UNION ALL SELECT same.id FROM (VALUES {keys}) AS texts CROSS JOIN grading_remembered AS same
    WHERE same.concept_id = %s AND same.answer_key = texts.column1 AND same.id > COALESCE((
        SELECT id FROM grading_remembered WHERE concept_id = %s AND answer_key = texts.column1
        ORDER BY id DESC LIMIT 1 OFFSET {same}
    ), 0)
"""


def get_example_response_ids(concept_ids: Iterable[int]) -> set[int]:
    """Return the ids of the responses whose decisions `precedents` returns for any text."""
    response_ids: set[int] = set()
    for concept_id in concept_ids:
        latest = Remembered.objects.filter(concept=concept_id).order_by("-pk").values_list("response", flat=True)
        response_ids.update(latest[:RECENT], latest.filter(chosen__isnull=False)[:CITED])
    return response_ids


def precedents(concept_id: int, responses: Sequence[Response], model_version: str) -> list[LabeledPrediction]:
    """Oldest first: the latest decisions on other answers, and older ones on the same texts or with chosen evidence.

    A decision has `UNKNOWN` as its prediction unless `model_version` made it, since versions' embeddings differ.
    """
    own, keys = {each.pk for each in responses}, set(map(answer_key, {each.text for each in responses}))
    blanks = {"own": ", ".join(["%s"] * len(own)), "keys": ", ".join(["(%s)"] * len(keys))}
    query = _WORTH_READING.format(recent=RECENT, cited=CITED, same=SAME, **blanks)
    ids = RawSQL(query, [concept_id, *own, concept_id, *own, *keys, concept_id, concept_id])
    return _load_examples(Remembered.objects.filter(pk__in=ids), model_version, own)


def get_recent_examples(concept_id: int) -> list[LabeledPrediction]:
    """Return the latest decisions, oldest first, without those whose prediction is not of the latest one's version."""
    latest = Remembered.objects.filter(concept=concept_id).order_by("-pk")
    versions = dict(latest.values_list("pk", "suggestion__engine")[:RECENT])
    model_version = next((version for version in versions.values() if version is not None), "")
    ids = [pk for pk, version in versions.items() if version == model_version]
    return _load_examples(Remembered.objects.filter(pk__in=ids), model_version)


def _load_examples(
    examples: QuerySet[Remembered], model_version: str, excluded_response_ids: Container[int] = ()
) -> list[LabeledPrediction]:
    found = ["suggestion__probability", "suggestion__sure", "suggestion__signature", "suggestion__engine"]
    rows = examples.values_list("response", "response__text", "present", "chosen", *found)

    @cache
    def precedent(
        text: str, present: bool, chosen: tuple, probability: float, sure: bool, signature: bytes, version: str
    ) -> LabeledPrediction:
        prediction = Prediction(probability, sure, signature=signature) if version == model_version else UNKNOWN
        return LabeledPrediction(text, present, prediction, chosen)

    return [
        precedent(text, present, tuple(map(tuple, chosen or ())), *prediction)
        for response, text, present, chosen, *prediction in rows.order_by("pk")
        if response not in excluded_response_ids
    ]
