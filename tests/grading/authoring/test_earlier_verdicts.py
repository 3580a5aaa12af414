"""Restoring a concept's words restores its decisions, and no rewording reaches a released result."""

from fractions import Fraction

import pytest

from grading.models import Remembered
from tests.quiz import MODEL_ANSWER, PARTLY

FIRST, SECOND = "The water evaporates", "What is left forms crystals"


def get_outcome(response):
    response.refresh_from_db()
    return response.state, response.mark.score


@pytest.mark.parametrize("same_meaning", [[], "on"])
def test_save_rubric_reworded_concept_restored_returns_decisions(salt, tutor, same_meaning):
    tutor.decide(salt, [2], comment="Kept")
    tutor.edit_concept(salt.question, 2, text="Salt is left")
    assert get_outcome(salt)[1] is None
    tutor.edit_concept(salt.question, 2, text=SECOND, same_meaning=same_meaning)
    assert (*get_outcome(salt), salt.mark.comment) == ("decided", Fraction(1, 3), "Kept")
    assert sorted(Remembered.objects.values_list("concept__text", "present")) == [(FIRST, False), (SECOND, True)]


def test_save_rubric_removed_concept_restored_previews_and_returns_decisions(salt, tutor):
    tutor.decide(salt, [2])
    tutor.edit_concept(salt.question, 2, text="")
    tutor.decide(salt, [1])
    tutor.edit_concept(salt.question, 2, text=SECOND, weight=1, confirmed=False)
    assert get_outcome(salt) == ("decided", 1)
    assert tutor.ticks(salt) == [1, 2]


def test_save_rubric_restoring_that_moves_mark_needs_confirmation(salt, tutor):
    tutor.decide(salt, [1])
    tutor.edit_concept(salt.question, 2, text="")
    tutor.edit_concept(salt.question, 2, text=SECOND, weight=1, confirmed=False)
    assert get_outcome(salt) == ("decided", 1)
    tutor.edit_concept(salt.question, 2, text=SECOND, weight=1)
    assert get_outcome(salt) == ("decided", Fraction(2, 3))


def test_save_rubric_corrected_words_restored_returns_decisions(salt, tutor):
    tutor.decide(salt, [2])
    tutor.edit_concept(salt.question, 2, text="Crystals form", same_meaning="on")
    tutor.edit_concept(salt.question, 2, text=SECOND)
    assert get_outcome(salt) == ("decided", Fraction(1, 3))


def test_save_rubric_restored_concept_leaves_undone_decision_undone(salt, tutor):
    tutor.decide(salt, [1, 2])
    tutor.undo(salt)
    tutor.edit_concept(salt.question, 2, text="")
    tutor.edit_concept(salt.question, 2, text=SECOND, weight=1)
    assert get_outcome(salt)[1] is None


def test_result_rubric_reworded_after_release_stays_as_released(quiz, learner, tutor, sit):
    tutor.change_settings(quiz, shows_missed="on")
    attempt, question = sit(learner, PARTLY), quiz.questions.first()
    for text in ("Water goes", "Water leaves"):
        tutor.edit_concept(question, 1, text=text, same_meaning="on")
    tutor.send(tutor.get("question-edit", question), model_answer="Boil it.")
    result = learner.get("result", attempt).text
    assert [words in result for words in (FIRST, MODEL_ANSWER, "Water", "Boil it.")] == [True, True, False, False]


def test_result_rubric_reworded_before_release_shows_new_words(quiz, attempt, learner, tutor):
    tutor.change_settings(quiz, shows_missed="on")
    tutor.confirm_all(attempt)
    question = quiz.questions.first()
    tutor.edit_concept(question, 1, text="Water leaves", same_meaning="on")
    tutor.send(tutor.get("question-edit", question), model_answer="Boil it.")
    tutor.post("release", quiz)
    result = learner.get("result", attempt).text
    assert [words in result for words in (FIRST, "Water leaves", "Boil it.")] == [False, True, True]
