import random

import pytest
from scipy.special import expit

from grading.engine.training.doubt import Doubt, TrackRecord, Trial, concept_digest
from grading.engine.types import Pair

KNOWN = Pair("Why?", "Heat", "It is hot")
NEW = Pair("Why?", "Light", "It is hot")


def trials(count, logit, present, question="q", pair=KNOWN):
    return [Trial(question, concept_digest(pair), logit, present, in_one_piece=True)] * count


def doubt(validation=(), unseen_answers=(), unseen_questions=()):
    return Doubt(TrackRecord([concept_digest(KNOWN)], list(validation), list(unseen_answers), list(unseen_questions)))


@pytest.mark.parametrize(("right", "wrong", "sure"), [(59, 0, True), (58, 0, False), (92, 1, True), (95, 5, False)])
def test_sure_needs_enough_held_out_proof(right, wrong, sure):
    record = trials(right, 4.0, True) + trials(wrong, 4.0, False)
    assert doubt(unseen_answers=record).is_sure(KNOWN, 9.0) == sure


def test_sure_stops_where_the_mistakes_begin_and_holds_only_for_the_kind_that_was_proved():
    judge = doubt(unseen_answers=trials(80, 4.0, True) + trials(20, 2.0, True) + trials(10, 2.0, False))
    assert [judge.is_sure(KNOWN, logit) for logit in (4.0, 2.0, -9.0)] == [True, False, False]


def test_proof_on_known_concepts_does_not_cover_new_ones():
    assert not doubt(unseen_answers=trials(500, 4.0, True)).is_sure(NEW, 9.0)


@pytest.mark.parametrize(("sizes", "sure"), [([20] * 5, True), ([200] * 4, False), ([200, 5, 5, 5, 5], False)])
def test_sure_on_a_new_concept_needs_proof_spread_over_several_questions(sizes, sure):
    record = [trial for number, size in enumerate(sizes) for trial in trials(size, 4.0, True, str(number), NEW)]
    assert doubt(unseen_questions=record).is_sure(NEW, 4.0) == sure


def test_an_overconfident_and_biased_model_is_calibrated():
    chance = random.Random(0)
    true_logits = [chance.gauss(0, 2) for _ in range(3000)]
    judge = doubt(validation=[trials(1, 3 * x + 2, chance.random() < expit(x))[0] for x in true_logits])
    for logit in (-2, 0, 2):
        assert judge.probability(KNOWN, 3 * logit + 2) == pytest.approx(expit(logit), abs=0.04)


def test_failing_on_unseen_questions_tempers_new_concepts_without_changing_the_suggestion():
    judge = doubt(unseen_questions=trials(40, 4.0, True, pair=NEW) + trials(60, 4.0, False, pair=NEW))
    assert 0.5 < judge.probability(NEW, 4.0) < 0.6
    assert judge.probability(KNOWN, 4.0) > 0.95
