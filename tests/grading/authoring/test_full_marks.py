"""The rule for full marks, in the form and through the API."""

from decimal import Decimal
from fractions import Fraction

import pytest

from grading import rubrics
from tests.quiz import FIRE_CONCEPTS

UNEQUAL = [(text, Decimal(weight)) for text, weight in zip(FIRE_CONCEPTS, (2, 1, 1), strict=True)]


@pytest.mark.parametrize(
    ("ticks", "expected"), [([1], Fraction(1, 2)), ([2], Fraction(1, 2)), ([2, 3], 1), ([1, 2], 1)]
)
def test_any_two_unequal_weights_needs_two_concepts(fire, tutor, ticks, expected):
    tutor.edit_concept(fire.question, 1, weight=2)
    tutor.decide(fire, ticks)
    assert fire.mark.score == expected


@pytest.mark.parametrize(
    ("rule", "concepts"),
    [("two", {"Iron": 2, "Tin": 1}), ("one", {"Iron": 1}), ("custom", {"Iron": 2, "Tin": 1}), ("all", {"Iron": 1})],
)
def test_editor_rule_equivalent_to_another_reopens_as_saved(quiz, tutor, rule, concepts):
    tutor.write_question(quiz, "Name metals.", concepts, rule=rule, full_marks=3)
    assert tutor.get("question-edit", quiz.questions.last()).fields["rule"] == [rule]


def test_editor_rubric_stored_without_rule_moves_marks_only_when_confirmed(fire, tutor):
    rubrics.add_version(fire.question, rubrics.Wording(UNEQUAL, Decimal(2)), tutor.user)
    tutor.decide(fire, [1])
    page = tutor.get("question-edit", fire.question)
    assert page.fields["rule"] == ["custom"]
    assert "If two concepts are needed, choose “Any two”" in page.text

    tutor.send(page, explanation="The fire triangle.")
    preview = tutor.send(tutor.get("question-edit", fire.question), rule="two")
    assert [mark.score for mark in fire.marks.all()] == [1]
    tutor.send(preview, confirmed="")
    assert [mark.score for mark in fire.marks.order_by("pk")] == [1, Fraction(1, 2)]


def test_trial_any_two_one_heavy_concept_scores_half(quiz, tutor, work):
    fields = tutor.get("question-edit", quiz.questions.last()).fields
    tutor.post("rubric-try", quiz, **fields | {"concept-0-weight": 2, "trial_answer": "Some fuel."})
    work()
    assert "Suggested score: 50%" in tutor.get("rubric-trial", quiz).text


def test_api_any_two_survives_patch_and_full_marks_alone_goes_by_weight(fire, tutor, program):
    question = fire.question
    tutor.edit_concept(question, 1, weight=2)
    scoring = program.patch("question", question, text="Name two.")["open"]
    assert (scoring["any_of"], scoring["full_marks"], rubrics.rubric_of(question).rule) == (2, 2, "two")

    assert "any_of" in program.patch("question", question, status=400, open=scoring | {"full_marks": 3})["detail"]
    program.patch("question", question, open={"concepts": scoring["concepts"], "full_marks": 2})
    tutor.decide(fire, [1])
    assert fire.mark.score == 1


@pytest.mark.parametrize(
    ("concepts", "rule", "message"),
    [({"Iron": 1, "Tin": 1}, "custom", "Nobody can earn full marks"), ({"Iron": 1}, "two", "at least two concepts")],
)
def test_editor_unreachable_full_marks_is_refused(quiz, tutor, concepts, rule, message):
    assert message in tutor.write_question(quiz, "Name metals.", concepts, rule=rule, full_marks=10).text
    assert quiz.questions.count() == 2


def test_api_unreachable_full_marks_is_refused(quiz, program):
    scoring = {"concepts": [{"text": "Iron"}, {"text": "Tin"}], "full_marks": 10}
    reply = program.post("questions", quiz, status=400, text="Name metals.", open=scoring)
    assert "Nobody can earn full marks" in reply["detail"]


def test_assessment_page_stored_unreachable_full_marks_warns(quiz, tutor):
    rubrics.add_version(quiz.questions.last(), rubrics.Wording(UNEQUAL, Decimal(10)), tutor.user)
    assert "Nobody can earn full marks" in tutor.get("assessment", quiz).text
