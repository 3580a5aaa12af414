from dataclasses import replace
from itertools import combinations

import pytest

from grading.engine.training.splits import split


@pytest.mark.parametrize("seed", range(3))
def test_no_answer_is_in_two_splits(make_examples, seed):
    examples = make_examples(questions=20, answers=20)
    second_concept = [replace(e, pair=replace(e.pair, concept="Salt stays"), present=False) for e in examples]
    shouted = [replace(e, pair=replace(e.pair, answer=e.pair.answer.upper())) for e in examples[::3]]
    examples += second_concept + shouted
    parts = list(vars(split(examples, seed)).values())
    assert sum(map(len, parts)) == len(examples)
    for one, other in combinations(parts, 2):
        assert one
        assert not {e.pair.answer.lower() for e in one} & {e.pair.answer.lower() for e in other}


def test_a_tenth_of_the_questions_is_held_out_whole_and_the_rest_go_80_10_10(make_examples):
    splits = split(make_examples(questions=20, answers=20), seed=0)
    held_out = {e.pair.question for e in splits.unseen_questions}
    assert [len(part) for part in vars(splits).values()] == [288, 36, 36, 40]
    assert len(held_out) == 2
    assert not held_out & {e.pair.question for e in splits.training + splits.validation + splits.unseen_answers}


def test_no_question_is_held_out_of_four(make_examples):
    assert split(make_examples(questions=4), seed=0).unseen_questions == []


@pytest.mark.parametrize("seed", range(10))
def test_the_only_question_with_absent_concepts_stays_and_reaches_every_split(make_examples, seed):
    examples = make_examples(questions=5, answers=10, present_every=1)
    examples[:10] = [replace(e, present=False) for e in examples[:10]]
    splits = split(examples, seed)
    for part in (splits.training, splits.validation, splits.unseen_answers):
        assert {e.present for e in part} == {True, False}


def test_a_reworded_question_with_the_same_answers_is_not_unseen(make_examples):
    examples = make_examples(questions=1)
    copies = [replace(e, pair=replace(e.pair, question=f"Wording {n}")) for n in range(6) for e in examples]
    assert split(copies, seed=0).unseen_questions == []


def test_the_seed_decides_the_split_and_the_order_does_not(make_examples):
    examples = make_examples(questions=6)
    assert split(examples, seed=1) == split(examples[::-1], seed=1) != split(examples, seed=2)
