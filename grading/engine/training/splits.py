"""Which decisions teach, and which are held out to judge the result."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grading.engine.training.examples import Example
from grading.engine.wording import plain

FEWEST_QUESTIONS_TO_HOLD_OUT = 5
# Of each kind of decision, the most that may leave with the held-out questions.
LARGEST_HELD_OUT_SHARE = 0.3


@dataclass(frozen=True)
class Splits:
    training: list[Example]
    # Chooses the epoch and calibrates, so it is in no reported figure.
    validation: list[Example]
    unseen_answers: list[Example]
    unseen_questions: list[Example]


def split(examples: Sequence[Example], seed: int) -> Splits:
    """A tenth of the questions, then 80:10:10 of the other answers. The order of the examples plays no part."""
    chance = random.Random(seed)
    ordered = sorted(examples, key=lambda e: (plain(e.pair.question), plain(e.pair.concept), plain(e.pair.answer)))
    held_out = _questions_to_hold_out(ordered, chance)
    rest = [e for e in ordered if plain(e.pair.question) not in held_out]
    # A reworded or copied question would otherwise pass off known answers as unseen.
    known = {_judged_texts(e) for e in rest}
    unseen_questions = [e for e in ordered if plain(e.pair.question) in held_out and _judged_texts(e) not in known]

    splits = Splits([], [], [], unseen_questions)
    # Training is dealt first, so that it never lacks a kind of decision.
    turns = [splits.training, splits.validation, splits.unseen_answers, *[splits.training] * 7]
    for answers in _answers_by_outcome(rest):
        chance.shuffle(answers)
        for place, decisions in enumerate(answers):
            turns[place % len(turns)].extend(decisions)
    return splits


def _questions_to_hold_out(examples: Sequence[Example], chance: random.Random) -> set[str]:
    by_question: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for example in examples:
        by_question[plain(example.pair.question)].update(_outcomes(example))
    if len(by_question) < FEWEST_QUESTIONS_TO_HOLD_OUT:
        return set()
    totals = Counter(outcome for example in examples for outcome in _outcomes(example))
    held_out: set[str] = set()
    taken: Counter[tuple[str, bool]] = Counter()
    for question in chance.sample(list(by_question), len(by_question)):
        with_this = taken + by_question[question]
        if all(count <= LARGEST_HELD_OUT_SHARE * totals[outcome] for outcome, count in with_this.items()):
            held_out.add(question)
            taken = with_this
        if len(held_out) >= len(by_question) / 10:
            break
    return held_out


def _answers_by_outcome(examples: Sequence[Example]) -> list[list[list[Example]]]:
    """Each answer's decisions together, among the answers that were marked alike."""
    by_answer = defaultdict(list)
    for example in examples:
        by_answer[plain(example.pair.answer)].append(example)
    by_outcome = defaultdict(list)
    for decisions in by_answer.values():
        by_outcome[frozenset(outcome for e in decisions for outcome in _outcomes(e))].append(decisions)
    return list(by_outcome.values())


def _outcomes(example: Example) -> list[tuple[str, bool]]:
    return [("present", example.present), ("passed", example.answer_passed)]


def _judged_texts(example: Example) -> tuple[str, str]:
    return plain(example.pair.concept), plain(example.pair.answer)
