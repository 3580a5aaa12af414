import pytest

from grading.models import Suggestion
from tests import banks, lab
from tests.quiz import MODEL_ANSWER, PARTLY, PERFECT, WRONG
from tests.visitor import url
from tutormark.courses.models import Mark, Release, Response
from tutormark.webhooks.models import Delivery


@pytest.fixture
def practice(quiz, tutor):
    tutor.change_settings(quiz, is_practice="on")
    return quiz


def test_feedback_comes_with_no_tutor_and_says_that_it_is_provisional(practice, learner, work):
    assert "This is practice" in learner.get("answer", learner.start(practice)).text
    attempt = learner.answer(practice, *PARTLY)
    assert "Reading your answers" in learner.get("result", attempt).text
    work()
    page = learner.get("result", attempt).text
    assert "54.17% Provisional" in page
    assert "no tutor has checked it" in page
    assert "The water evaporates" in page


def test_what_was_missed_stays_hidden_until_the_attempts_are_used(practice, learner, work):
    first = learner.answer(practice, *WRONG)
    work()
    assert MODEL_ANSWER not in learner.get("result", first).text
    second = learner.answer(practice, *WRONG)
    work()
    page = learner.get("result", second).text
    assert MODEL_ANSWER in page
    assert "Try again" not in page


def test_choices_and_short_answers_need_no_worker(course, tutor, learner, work):
    assessment = banks.import_bank(tutor, course, work, "Two and two? {=four}\n\nIs ice cold? {=Yes ~No}")
    tutor.change_settings(assessment, is_practice="on")
    assessment.refresh_from_db()
    attempt = banks.sit(learner, assessment, "four", "B")
    assert "50% Provisional" in learner.get("result", attempt).text
    assert not Mark.objects.exists()


def test_a_lab_session_is_scored_and_joins_no_queue(course, tutor, learner, expert):
    procedure = course.procedures.create(definition=lab.TEA)
    assessment = course.assessments.create(title="Tea", is_open=True, is_practice=True, attempts_allowed=2)
    question = lab.add_question(tutor, assessment, procedure)
    session = lab.go_to_bench(learner, question)
    lab.move(learner, session, *lab.PERFECT)
    assert "100% Provisional" in learner.post("answer", session.attempt).text
    assert "0% Provisional" in learner.post("answer", learner.start(assessment)).text
    assert not Mark.objects.exists()
    assert "Nothing is left" in expert.get("lab-queue", procedure).text
    assert "session to score" not in expert.open("/").text
    assert "No sessions yet" in tutor.get("lab-sessions", procedure).text


def test_it_reaches_no_tutor_gradebook_export_or_webhook(practice, course, tutor, learner, program, webhook, work):
    tutor.change_settings(practice, is_self_assessed="on")
    attempt = learner.answer(practice, *PERFECT)
    work()
    tutor.post("release", practice)
    salt = attempt.responses.first()
    assert [model.objects.count() for model in (Mark, Release, Delivery)] == [0, 0, 0]
    assert tutor.gradebook(course) == {"Learner": [], "Lena Roth": []}
    assert "to review" not in tutor.get("course", course).text
    assert "1 practice attempt so far" in tutor.get("assessment", practice).text
    assert PERFECT[0] not in tutor.get("review-queue", salt.question).text
    assert tutor.get("review", salt).status == tutor.get("attempt", attempt).status == 404
    assert program.get("attempts", practice)["results"] == program.get("answers", salt.question)["results"] == []
    assert PERFECT[0].encode() not in b"".join(tutor.client.get(url("course-export", course)).streaming_content)


def test_a_test_taken_elsewhere_is_refused(practice, program):
    assert "only answers that learners give" in str(program.hand_in(practice, "t1", *PERFECT, status=409))
    assert not practice.attempts.exists()


@pytest.mark.parametrize("was_practice", [True, False])
def test_it_is_fixed_once_a_learner_has_started(quiz, tutor, learner, program, was_practice):
    program.patch("assessment", quiz, is_practice=was_practice)
    learner.start(quiz)
    page = tutor.change_settings(quiz, is_practice=[] if was_practice else "on")
    assert "Learners have started" in page.text
    program.patch("assessment", quiz, is_practice=not was_practice, status=400)
    assert program.patch("assessment", quiz, title="Renamed")["is_practice"] is was_practice


def test_feedback_outlives_an_edit_to_the_rubric(practice, tutor, learner, work):
    attempt = learner.answer(practice, *PARTLY)
    work()
    tutor.edit_concept(practice.questions.first(), 3, text="It is warm", weight=1)
    assert "54.17% Provisional" in learner.get("result", attempt).text


def test_an_answer_that_the_engine_fails_on_is_not_a_zero(practice, learner, work, predictor):
    predictor.predict = lambda pairs, find=predictor.predict: 1 / 0 if pairs[0].answer in PARTLY else find(pairs)
    attempt = learner.answer(practice, *PARTLY)
    work()
    page = learner.get("result", attempt).text
    assert "The machine has no feedback on this answer" in page
    assert "There is no total" in page


def test_erasing_a_learner_takes_their_practice_with_them(practice, course, tutor, learner, work):
    learner.answer(practice, *PARTLY)
    work()
    assert Suggestion.objects.exists()
    tutor.post("learner-erase", course, learner.member, is_sure="on")
    assert (Response.objects.count(), Suggestion.objects.count()) == (0, 0)
