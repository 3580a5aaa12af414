from dataclasses import replace

import pytest

from grading.engine.training.examples import Example, NotEnoughDecisions, as_taught, check_enough, distinct
from grading.engine.training.recipe import Recipe
from grading.engine.types import Pair


def test_forty_decisions_are_enough_and_thirty_nine_are_not(make_examples):
    examples = make_examples(questions=1, answers=40)
    check_enough(examples, Recipe())
    with pytest.raises(NotEnoughDecisions, match=r"at least 40 decisions.* So far: 39,"):
        check_enough(examples[1:], Recipe())


def test_decisions_of_one_kind_are_not_enough(make_examples):
    with pytest.raises(NotEnoughDecisions, match=r"10 where one is absent.* 80 present and 0 absent"):
        check_enough(make_examples(present_every=1), Recipe())


def test_copies_and_blank_answers_add_nothing(make_examples):
    examples = make_examples(questions=1, answers=30)
    shouted = [replace(e, pair=replace(e.pair, answer=f" {e.pair.answer.upper()}\n")) for e in examples]
    blank = [Example(Pair("Why?", f"Concept {number}", " "), False, False) for number in range(20)]
    with pytest.raises(NotEnoughDecisions, match="So far: 30,"):
        check_enough(examples + shouted + blank, Recipe())


def test_ref_needs_model_answers(make_examples):
    examples = [replace(e, pair=replace(e.pair, model_answer="")) for e in make_examples()]
    check_enough(examples, Recipe())
    with pytest.raises(NotEnoughDecisions, match=r"REF needs at least 40 .* model answer.* So far: 0,"):
        check_enough(examples, Recipe(input="REF"))


def test_copies_that_were_marked_differently_go_by_the_majority():
    pair = Pair("Why?", "Heat", "It is hot")
    [example] = distinct(Example(pair, present, False) for present in (False, True, True, True, False))
    assert example.present


def test_ref_learns_each_answers_verdict_once_even_if_the_model_answer_was_edited():
    examples = [
        Example(Pair("Why?", "Heat", "It is hot", "The sun"), present=False, answer_passed=True),
        Example(Pair("Why?", "Light", "It is hot", "The hot sun"), present=False, answer_passed=True),
    ]
    [taught] = as_taught(examples, Recipe(input="REF"))
    assert (taught.pair.concept, taught.present) == ("The hot sun", True)
