"""A watched session that was started for the wrong learner."""

import pytest

from labscore.models import Session
from tests import lab
from tutormark.courses.models import Attempt, Response


def start_watching(tutor, learner, question, *, is_finished=False):
    tutor.post("lab-watch", question.lab.procedure, learner=learner.member.pk, question=question.pk)
    session = Session.objects.latest("pk")
    lab.act(tutor, session, "report:brew", 1)
    if is_finished:
        tutor.post("bench-finish", session)
    return session


@pytest.mark.parametrize("is_finished", [False, True])
def test_cancel_session_gives_the_attempt_back(question, tutor, learner, is_finished):
    session = start_watching(tutor, learner, question, is_finished=is_finished)
    assert "Cancel this session" in tutor.get("lab-session", session).text
    assert "is cancelled" in tutor.post("lab-cancel", session).text
    assert not Attempt.objects.exists()
    assert list(Session.objects.values_list("learner", flat=True)) == [None] * is_finished
    assert lab.earned(lab.sit(learner, question, *lab.PERFECT)) == 100


@pytest.mark.parametrize("is_started_first", [False, True])
def test_cancel_session_keeps_the_learners_draft(quiz, tea, tutor, learner, is_started_first):
    question = lab.add_question(tutor, quiz, tea)
    if is_started_first:
        learner.start(quiz)
    session = start_watching(tutor, learner, question)
    learner.start(quiz).responses.create(question=quiz.questions.first(), text="Evaporate the water.")
    tutor.post("lab-cancel", session)
    assert [each.text for each in Response.objects.all()] == ["Evaporate the water."]
    assert "Go to the bench" in learner.get("answer", session.attempt).text


def test_cancel_session_submitted_answer_returns_to_review(question, tutor, learner):
    answer = learner.answer(question.assessment).responses.get()
    tutor.post("lab-cancel", start_watching(tutor, learner, question, is_finished=True))
    answer.refresh_from_db()
    assert (answer.state, answer.mark.earned, answer.marks.count()) == (Response.State.REVIEW, None, 2)
    assert "They did no session" in tutor.get("lab-review", answer).text
    start_watching(tutor, learner, question, is_finished=True)
    assert lab.earned(answer) == 50


def test_cancel_session_released_mark_is_refused(question, tutor, learner):
    session = start_watching(tutor, learner, question, is_finished=True)
    tutor.post("release", question.assessment)
    assert "can't be cancelled" in tutor.post("lab-cancel", session).text
    assert lab.earned(Response.objects.get()) == 50


def test_cancel_session_bench_is_not_found(question, tutor, learner):
    lab.sit(learner, question, lab.FILL)
    assert tutor.post("lab-cancel", Session.objects.get()).status == 404
