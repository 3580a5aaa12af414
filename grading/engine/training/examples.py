"""Tutors' decisions as training examples, and whether there are enough of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from grading.engine.training.recipe import Input, Recipe
from grading.engine.types import Pair
from grading.engine.wording import plain

FEWEST_DECISIONS = 40
FEWEST_OF_EACH_KIND = 10


@dataclass(frozen=True)
class Example:
    pair: Pair
    present: bool
    # The verdict on the whole answer, which REF and QREF learn.
    answer_passed: bool


class NotEnoughDecisions(Exception):
    """Training can't start. The message says how many decisions are needed."""


def answer_key(pair: Pair) -> tuple[str, str]:
    return plain(pair.question), plain(pair.answer)


def distinct(examples: Iterable[Example]) -> list[Example]:
    """One example for each concept of each different answer: the majority's decision, or the last on a tie."""
    copies = defaultdict(list)
    for example in examples:
        if example.pair.answer.strip():
            copies[answer_key(example.pair), plain(example.pair.concept)].append(example)
    return [
        Example(same[0].pair, _majority([e.present for e in same]), _majority([e.answer_passed for e in same]))
        for same in copies.values()
    ]


def usable(examples: Iterable[Example], recipe: Recipe) -> list[Example]:
    return distinct(e for e in examples if e.pair.model_answer.strip() or not recipe.judges_whole_answers)


def as_taught(examples: Sequence[Example], recipe: Recipe) -> list[Example]:
    """REF and QREF see each answer once, with the model answer as its one concept and its verdict as the decision."""
    if not recipe.judges_whole_answers:
        return list(examples)
    pairs = {answer_key(e.pair): replace(e.pair, concept=e.pair.model_answer) for e in examples}
    return distinct(Example(pairs[answer_key(e.pair)], e.answer_passed, e.answer_passed) for e in examples)


def passed_answers(examples: Sequence[Example]) -> list[bool]:
    """The verdict on each different answer, in the order of `as_taught`."""
    return [example.present for example in as_taught(examples, Recipe(input=Input.REF))]


def check_enough(examples: Sequence[Example], recipe: Recipe) -> None:
    taught = as_taught(usable(examples, recipe), recipe)
    yes, no = (len({plain(e.pair.answer) for e in taught if e.present == kind}) for kind in (True, False))
    if len(taught) >= FEWEST_DECISIONS and min(yes, no) >= FEWEST_OF_EACH_KIND:
        return
    if recipe.judges_whole_answers:
        shortage = (
            f"{recipe.input} needs at least {FEWEST_DECISIONS} marked answers to questions that have a model answer, "
            f"with {FEWEST_OF_EACH_KIND} that passed and {FEWEST_OF_EACH_KIND} that failed. "
            f"So far: {len(taught)}, with {yes} passed and {no} failed."
        )
    else:
        shortage = (
            f"Training needs at least {FEWEST_DECISIONS} decisions, with {FEWEST_OF_EACH_KIND} answers where a concept "
            f"is present and {FEWEST_OF_EACH_KIND} where one is absent. "
            f"So far: {len(taught)}, with {yes} present and {no} absent."
        )
    raise NotEnoughDecisions(f"{shortage} Identical answers count once, and blank ones don't count.")


def _majority(votes: Sequence[bool]) -> bool:
    return votes[-1] if 2 * sum(votes) == len(votes) else 2 * sum(votes) > len(votes)
