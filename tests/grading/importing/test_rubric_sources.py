"""Rubrics that come from a mark scheme, a table or a question bank."""

import re

import pytest
from django.core.management import CommandError, call_command

from grading import rubrics
from grading.importing import banks
from tests.quiz import ANSWERS_FILE

UNREACHABLE = "question_id,question,concept_id,concept,weight,full_marks\nq1,Why?,c1,A,1,10\nq1,Why?,c2,B,1,\n"
MESSAGE = "row 2: the full_marks of question “q1” is more than its weights total (2)"


def test_draft_mark_scheme_gives_concepts_and_rule(quiz, tutor):
    fields = tutor.get("question-create", quiz, rubrics.KIND).fields
    page = tutor.post("rubric-draft", quiz, **fields | {"model_answer": "Any two of: A (2 marks). B (1 mark)."})
    assert re.findall(r'data-words="(.*?)" data-weight="(.*?)"', page.html) == [("A", "2"), ("B", "1")]
    assert 'data-rule="two"' in page.html


def test_upload_unreachable_full_marks_is_refused(course, tutor):
    assert MESSAGE in tutor.upload(course, UNREACHABLE, ANSWERS_FILE).text


def test_grade_unreachable_full_marks_is_refused(tmp_path, predictor):
    paths = {name: tmp_path / f"{name}.csv" for name in ("rubric", "answers", "out")}
    paths["rubric"].write_text(UNREACHABLE)
    paths["answers"].write_text("answer_id,question_id,answer\na1,q1,A\n")
    with pytest.raises(CommandError, match=re.escape(MESSAGE)):
        call_command("grade", **paths)
    assert not paths["out"].exists()


def test_bank_any_two_keeps_its_rule(quiz, tutor):
    tutor.edit_concept(quiz.questions.last(), 1, weight=2)
    exported = banks.as_bank_question(rubrics.rubric_of(quiz.questions.last()))
    copy = quiz.questions.create(kind=rubrics.KIND, number=3, text="Copy")
    banks.add_rubrics({copy: exported}, tutor.user)
    assert rubrics.rubric_of(copy).rule == "two"


def test_assessment_page_answers_without_concepts_wait_for_concepts(quiz, tutor, learner, work):
    question = quiz.questions.first()
    rubrics.add_version(question, rubrics.Wording([], 1), tutor.user)
    learner.answer(quiz, "It evaporates.", "Some fuel.")
    work()
    assert (
        "Pre-marked by the machine 1 of 2 answers Waiting for concepts: 1 answer." in tutor.get("assessment", quiz).text
    )
    tutor.edit_concept(question, 1, text="The water evaporates", weight=1)
    work()
    assert "Pre-marked by the machine 2 of 2 answers Suggestions count" in tutor.get("assessment", quiz).text
