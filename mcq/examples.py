"""An expert's examples: those that stand, and which pattern to ask about next."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from django.db.models import Count
from django.utils.translation import gettext as _

from mcq.engine.judge import OVERALL, Examples, Judge, as_patterns, every_answer
from mcq.engine.keys import Key
from mcq.key_history import KeyHistory
from mcq.models import Example
from tutormark.courses.models import Question, Response


@dataclass(frozen=True)
class Asked:
    ticked: str
    reason: str


def standing(question: Question, key: Key) -> dict[str, Example]:
    """By the ticked letters in the order of `key`, the newest last. It includes outdated ones."""
    latest = {key.in_order(each.ticked): each for each in question.examples.select_related("by").order_by("pk")}
    return {ticked: each for ticked, each in sorted(latest.items(), key=lambda item: item[1].pk) if each.scores}


def find_outdated(examples: Collection[Example], key: Key) -> set[Example]:
    """Return the examples that were scored while other options were right than in `key`."""
    history = KeyHistory(example.question_id for example in examples)
    return {
        example
        for example in examples
        if set(history.get_version_at(example.question_id, example.at).key.right) != set(key.right)
    }


def filled_in(examples: Iterable[Example], criteria: Collection[str]) -> Examples:
    """An area that the expert left empty has the overall score."""
    scored = [(example.ticked, example.scores) for example in examples if example.scores]
    return {ticked: {name: scores.get(name, scores[OVERALL]) for name in criteria} for ticked, scores in scored}


def given(question: Question) -> Counter[str]:
    """How many times each answer that has a tick was given."""
    decided = question.responses.filter(state=Response.State.DECIDED).exclude(text="")
    return Counter(dict(decided.values_list("text").annotate(Count("pk")).order_by("text")))


def to_ask(key: Key, scored: Collection[str], counts: Counter[str], judge: Judge | None, skips: int) -> Asked | None:
    """The key and every tick first. Then by turns what learners give most, and what the networks are least sure of."""
    answers = [answer for answer in every_answer(key.letters) if answer not in scored]
    if not answers:
        return None
    common = [
        Asked(each, _("It is among the commonest answers"))
        for each, count in counts.most_common()
        if each not in scored
    ]
    doubt = judge.doubt(answers) if judge else np.zeros(len(answers))
    known = as_patterns(key.letters, [key.right, *scored])
    patterns = as_patterns(key.letters, answers)
    distance = (patterns @ (1 - known).T + (1 - patterns) @ known.T).min(axis=1)
    unsure = [
        Asked(
            answers[each], _("The networks are unsure of it") if doubt[each] > 0.01 else _("It is unlike your examples")
        )
        for each in np.lexsort((-distance, -doubt.round(2)))
    ]
    extremes = [
        Asked(key.right, _("It is the key")),
        Asked(key.letters, _("It ticks everything, which should not pay")),
    ]
    first = [each for each in extremes if each.ticked not in scored]
    order: dict[str, Asked] = {}
    for each in [*first, *([] if len(scored) % 2 else unsure[:1]), *common, *unsure]:
        order.setdefault(each.ticked, each)
    return list(order.values())[skips % len(order)]
