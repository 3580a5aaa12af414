import pytest

from tests import banks
from tutormark.courses.kinds import KINDS, Demo


@pytest.fixture
def question(course, tutor):
    assessment = course.assessments.create(title="Symbols", is_self_assessed=True)
    rows = {"accepted-TOTAL_FORMS": 2, "accepted-0-text": "*nitrogen*", "accepted-0-percent": 0}
    rows |= {"accepted-0-feedback": "That is N.", "accepted-1-text": "sodium*", "accepted-1-percent": 100}
    tutor.send(tutor.get("question-create", assessment, "short"), text="What is Na?", **rows)
    return assessment.questions.get()


def test_the_first_match_counts_and_gives_its_feedback(question, learner):
    attempt = banks.sit(learner, question.assessment, "Sodium or <b>nitrogen</b>")
    assert attempt.release.total == 0
    assert "Sodium or <b>nitrogen</b> That is N. A right answer: sodium" in learner.get("result", attempt).text


def test_an_answer_can_take_marks_away(question, tutor, learner):
    tutor.send(tutor.get("question-edit", question), **{"accepted-0-percent": -25})
    attempt = banks.sit(learner, question.assessment, "nitrogen")
    assert (attempt.responses.get().mark.score, attempt.release.total) == (-0.25, 0)


def test_the_key_stays_hidden_while_attempts_are_left(question, tutor, learner):
    attempt = banks.sit(learner, question.assessment, "neon")
    tutor.change_settings(question.assessment, attempts_allowed=2)
    assert "sodium" not in learner.get("result", attempt).html


def test_accepting_another_answer_marks_again_after_a_preview(question, tutor, learner):
    response = banks.sit(learner, question.assessment, "natrium").responses.get()
    added = {"accepted-2-text": "Natrium", "accepted-2-percent": 50}
    tutor.send(tutor.get("question-edit", question), **added)
    assert [mark.score for mark in response.marks.all()] == [0]
    tutor.send(tutor.get("question-edit", question), confirmed="", **added)
    assert [mark.score for mark in response.marks.order_by("pk")] == [0, 0.5]
    assert "Scored again 0% → 50% In the name of Tess Ward" in tutor.get("short-answer", response).text


def test_corrected_list_is_shown_with_next_release(question, tutor, learner, classmate):
    wrong, wronged = (
        banks.sit(*each)
        for each in [(learner, question.assessment, "neon"), (classmate, question.assessment, "natrium")]
    )
    tutor.send(tutor.get("question-edit", question), confirmed="", **{"accepted-1-text": "natrium"})
    assert "A right answer: sodium" in learner.get("result", wrong).text
    assert "A right answer: sodium" in classmate.get("result", wronged).text
    tutor.post("release", question.assessment)
    assert "A right answer: natrium" in learner.get("result", wrong).text


def test_some_answer_must_earn_something(question, tutor):
    page = tutor.send(tutor.get("question-edit", question), **{"accepted-1-text": ""})
    assert "Write at least one answer that earns something." in page.text


def test_the_api_reads_and_edits_it_and_keeps_the_rest(question, program):
    program.patch("question", question, explanation="From the Latin.", marks=0.125)
    stored = program.patch("question", question, short={"accepted": [{"text": "sodium", "percent": 33.33333}]})
    assert (stored["explanation"], stored["marks"]) == ("From the Latin.", 0.125)
    assert stored["short"]["accepted"] == [{"text": "sodium", "percent": 33.33333, "feedback": "", "minds_case": False}]


def test_the_demo_has_one_to_try(course, tutor, learner):
    areas = {"Cells": course.areas.create(name="Cells")}
    KINDS["short"].add_samples(Demo(course, tutor.user, learner.member, [], areas))
    assert learner.answer(course.assessments.get(), "The chloroplasts").release.total == 100
