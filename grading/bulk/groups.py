"""Answers that say the same and have the same suggestion, to confirm together."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count
from django.db.models.functions import Length

from grading.bulk import undecided
from grading.engine import near_copies
from grading.engine.types import Prediction
from grading.models import Rubric
from grading.review import review_queue
from grading.verdicts import Verdicts
from tutormark.accounts.models import User
from tutormark.courses.models import Response

# Each look for groups compares this many different texts, the commonest and then the shortest, and loads this many
# answers. Others come into view as these are decided.
TEXTS, ANSWERS = 300, 400


@dataclass(frozen=True)
class Group:
    # The answers of each text. The first text is the one that the tutor reads.
    variants: list[list[Response]]
    # The lead's suggestion for each concept that is still open.
    predictions: dict[int, Prediction]

    @property
    def lead(self) -> Response:
        return self.variants[0][0]

    @property
    def size(self) -> int:
        return sum(map(len, self.variants))


def groups(rubric: Rubric, tutor: User) -> list[Group]:
    """The largest first."""
    answers = review_queue.free_for(tutor, undecided.open_answers([rubric.question_id]))
    by_text = answers.values_list("text").annotate(copies=Count("pk")).order_by("-copies", Length("text"), "text")
    cluster_of = _clustered(dict(by_text[:TEXTS]))
    responses = list(answers.filter(text__in=cluster_of).order_by("pk")[:ANSWERS])
    predictions = undecided.get_open_predictions(responses, rubric)

    alike: dict[tuple, dict[str, list[Response]]] = defaultdict(lambda: defaultdict(list))
    place = {text: place for place, text in enumerate(cluster_of)}
    for response in sorted(responses, key=lambda each: place[each.text]):
        ticks = undecided.best_guess(response, predictions[response.pk])
        if predictions[response.pk] and len(ticks) == len(rubric.weights):
            settled = frozenset(Verdicts.standing(response.mark).by_concept)
            alike[cluster_of[response.text], frozenset(ticks.items()), settled][response.text].append(response)
    found = [
        Group(variants, predictions[variants[0][0].pk]) for each in alike.values() for variants in [[*each.values()]]
    ]
    return sorted((group for group in found if group.size > 1), key=lambda group: -group.size)


def _clustered(copies: dict[str, int]) -> dict[str, int]:
    """The cluster of each text that is worth loading, with each cluster's lead before its other texts."""
    sizes = {tuple(texts): sum(map(copies.__getitem__, texts)) for texts in near_copies.clusters(list(copies))}
    cluster_of: dict[str, int] = {}
    loaded = 0
    for number, texts in enumerate(sorted(sizes, key=lambda texts: -sizes[texts])):
        if sizes[texts] == 1 or loaded >= ANSWERS:
            break
        cluster_of |= dict.fromkeys(texts, number)
        loaded += sizes[texts]
    return cluster_of
