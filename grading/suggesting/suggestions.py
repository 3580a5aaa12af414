"""What a tutor is shown: the stored findings, adjusted by every decision made up to this moment."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db.models import QuerySet

from grading.engine.online_adapter import OnlineAdapter, answer_key
from grading.engine.types import BLANK, Prediction, Span
from grading.models import Remembered, Rubric, Suggestion
from grading.suggesting.precedents import precedents
from grading.verdicts import Basis, Verdict, Verdicts
from tutormark.courses.models import Mark, Response

# A concept's id and an answer's digest.
Key = tuple[int, str]
Stored = Mapping[Key, Suggestion]


def stored_suggestions(responses: Iterable[Response], concept_ids: Iterable[int]) -> Stored:
    return {(each.concept_id, each.digest): each for each in _rows(responses, concept_ids)}


def _rows(responses: Iterable[Response], concept_ids: Iterable[int]) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(concept__in=set(concept_ids), digest__in={each.digest for each in responses})


def suggest(response: Response, rubric: Rubric) -> dict[int, Prediction]:
    """By the concept's id. A concept that the engine hasn't reached is left out."""
    if response.is_blank:
        return dict.fromkeys(rubric.weights, BLANK)
    return {
        stored.concept_id: OnlineAdapter(precedents(stored.concept_id, [response], stored.engine)).adjust(
            response.text, stored.prediction
        )
        for stored in _rows([response], rubric.weights)
    }


def suggest_each(responses: Sequence[Response], concept_id: int) -> dict[int, Prediction]:
    """One concept in many answers, by the answer's id. One that the engine hasn't reached is left out."""
    stored = {each.digest: each for each in _rows(responses, [concept_id])}
    model_versions = {suggestion.engine for suggestion in stored.values()}
    adapters = {version: OnlineAdapter(precedents(concept_id, responses, version)) for version in model_versions}
    texts = {each.text: stored.get(each.digest) for each in responses}
    found = {
        text: adapters[suggestion.engine].adjust(text, suggestion.prediction)
        for text, suggestion in texts.items()
        if suggestion
    }
    return {
        each.pk: BLANK if each.is_blank else found[each.text]
        for each in responses
        if each.is_blank or each.text in found
    }


def learned_evidence(
    responses: Sequence[Response], concept_ids: Iterable[int]
) -> dict[tuple[int, int], tuple[Span, ...]]:
    """By the concept's id and the answer's, for the concepts whose stored evidence tutors' corrections may move."""
    corrected = Remembered.objects.filter(concept__in=set(concept_ids), chosen__isnull=False)
    return {
        (concept, pk): prediction.evidence
        for concept in corrected.values_list("concept", flat=True).distinct()
        for pk, prediction in suggest_each(responses, concept).items()
    }


def remember(marks: Sequence[Mark]) -> None:
    """Learn from these marks in place of their answers' earlier ones."""
    Remembered.objects.filter(response__in=[mark.response_id for mark in marks]).delete()
    lessons = list(_lessons(marks))
    stored = _rows([response for response, *_ in lessons], [concept for _, concept, _ in lessons])
    suggestion_ids = {(concept, digest): pk for pk, concept, digest in stored.values_list("pk", "concept", "digest")}
    Remembered.objects.bulk_create(
        Remembered(
            response=response,
            concept_id=concept,
            present=verdict.present,
            answer_key=answer_key(response.text),
            chosen=verdict.evidence if verdict.is_chosen else None,
            suggestion_id=suggestion_ids.get((concept, response.digest)),
        )
        for response, concept, verdict in lessons
    )


def link_examples(responses: Sequence[Response], concept_ids: Iterable[int]) -> None:
    """Set the suggestion of each decision on `responses` that was stored before its suggestion was."""
    digests = {response.pk: response.digest for response in responses}
    examples = list(Remembered.objects.filter(response__in=digests, suggestion=None))
    stored = stored_suggestions(responses, concept_ids) if examples else {}
    for example in examples:
        example.suggestion = stored.get((example.concept_id, digests[example.response_id]))
    Remembered.objects.bulk_update([example for example in examples if example.suggestion], ["suggestion"])


def _lessons(marks: Sequence[Mark]) -> Iterator[tuple[Response, int, Verdict]]:
    """The engine must not learn from its own suggestions, nor take one look at many copies for many opinions."""
    glanced_at = set()
    for mark in marks:
        for concept, verdict in Verdicts.standing(mark).by_concept.items():
            glance = concept, answer_key(mark.response.text), verdict.present
            if mark.response.is_blank or verdict.basis == Basis.SAMPLE or glance in glanced_at:
                continue
            if verdict.basis != Basis.ANSWER:
                glanced_at.add(glance)
            yield mark.response, concept, verdict
