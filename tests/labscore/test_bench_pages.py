"""The bench while other things happen: confirmations, closing, removal, delays and a second tutor."""

import pytest

from labscore.models import Session
from tests import lab
from tests.lab import BREW, FILL, HEAT, PERFECT, TIDY
from tests.labscore.procedures import ENZYME, GAS
from tests.visitor import url
from tutormark.courses import answering
from tutormark.courses.models import Assessment, Attempt, Response

MINUTE_MS = 60_000


def post_act(visitor, session, name, value, **fields):
    data = {"name": name, "value": value, "key": next(lab.KEYS)} | fields
    return visitor.client.post(url("bench-act", session), data, headers={"HX-Request": "true"})


def set_open(question, is_open):
    """Change only the flag, so that the attempt stays a draft."""
    Assessment.objects.filter(pk=question.assessment_id).update(is_open=is_open)


def collect_draft(attempt):
    """Submit `attempt` outside its learner's request, as closing an assessment does."""
    attempt.responses.update(state=Response.State.WAITING)
    Attempt.objects.filter(pk=attempt.pk).update(state=Attempt.State.MARKING)
    answering.hand_over(attempt.assessment, list(attempt.responses.all()))


def test_bench_start_position_confirmed_earns_the_step(course, tutor):
    session = lab.practise(tutor, course.procedures.create(definition=GAS))
    assert lab.move(tutor, session, ("Gas", "Off"))["completion"] == 50


def test_bench_instruction_for_start_position_asks_to_confirm(course, tutor):
    session = lab.practise(tutor, course.procedures.create(definition=GAS), "instruction")
    assert lab.move(tutor, session, ("Gas", "On"))["refused"] == "Not that one yet. Confirm that “Gas” is at Off."
    assert lab.move(tutor, session, ("Gas", "Off"))["instruction"]["done"] == 1


def test_bench_slider_passing_later_target_shows_no_penalty(course, tutor):
    session = lab.practise(tutor, course.procedures.create(definition=ENZYME))
    moves = [("Heat", 30), ("Heat", 40), ("Heat", 60), ("Enzyme", "In"), ("Heat", 30)]
    assert [lab.move(tutor, session, each)["penalty"] for each in moves] == [0] * 5
    assert "Session score 100%" in tutor.post("bench-finish", session).text


def test_act_assessment_closed_is_refused_and_keeps_saved_moves(question, learner):
    session = lab.go_to_bench(learner, question)
    post_act(learner, session, "move:Water", 200, key="first")
    set_open(question, False)
    reply = post_act(learner, session, "move:Kettle", "On")
    assert (reply.status_code, reply.json()["completion"]) == (409, 20)
    assert "This assessment is closed" in reply.json()["locked"]
    assert post_act(learner, session, "move:Water", 200, key="first").status_code == 200
    assert "This assessment is closed" in learner.post("bench-finish", session).text
    set_open(question, True)
    assert lab.move(learner, session, HEAT)["completion"] == 50


def test_act_attempt_submitted_is_refused_even_if_made_earlier(question, learner):
    answer = lab.sit(learner, question, *lab.BOILED_ONLY)
    reply = post_act(learner, Session.objects.get(), "move:Leaves", "Black", delay=MINUTE_MS)
    assert "already submitted" in reply.json()["locked"]
    assert (reply.status_code, lab.earned(answer)) == (409, 50)


def test_act_learner_removed_is_told(course, question, tutor, learner, classmate):
    session = lab.go_to_bench(learner, question)
    tutor.post("member-remove", course, learner.member)
    reply = post_act(learner, session, "move:Water", 200)
    assert (reply.status_code, "removed from this course" in reply.json()["locked"]) == (404, True)
    assert "removed from this course" in learner.post("bench-finish", session).text
    assert "another account" in post_act(classmate, session, "move:Water", 200).json()["locked"]


@pytest.mark.parametrize("is_finished", [False, True])
def test_act_sent_late_is_timed_when_it_was_made(question, learner, wait, is_finished):
    session = lab.go_to_bench(learner, question)
    wait(60)
    for control, value in PERFECT:
        post_act(learner, session, f"move:{control}", value, delay=55 * MINUTE_MS)
    if is_finished:
        learner.post("bench-finish", session, delay=54 * MINUTE_MS)
    assert lab.earned(lab.submit(learner, session)) == 100


def test_act_delay_cannot_reorder_a_learners_moves(tea, learner, wait):
    session = lab.practise(learner, tea)
    wait(1)
    lab.move(learner, session, HEAT)
    assert post_act(learner, session, "move:Water", 200, delay=10**30).json()["penalty"] == 5


def test_act_made_before_another_tab_finished_counts(question, learner, wait):
    session = lab.go_to_bench(learner, question)
    lab.move(learner, session, FILL, HEAT, TIDY)
    learner.post("bench-finish", session)
    wait(2)
    assert post_act(learner, session, "move:Water", 0, delay=MINUTE_MS).status_code == 409
    assert post_act(learner, session, f"move:{BREW[0]}", BREW[1], delay=3 * MINUTE_MS).status_code == 200
    assert lab.earned(lab.submit(learner, session)) == 100


def test_watch_second_tutor_joins_and_offline_ticks_keep_their_order(tea, question, tutor, colleague, learner, wait):
    for each in (tutor, colleague):
        assert "Watching Lena" in each.post("lab-watch", tea, learner=learner.member.pk, question=question.pk).text
    session = Session.objects.get()
    wait(2)
    for step_id in ("heat", "brew"):
        post_act(tutor, session, f"report:{step_id}", 1, delay=0)
    assert colleague.client.get(url("bench-status", session)).json()["values"]["report:brew"] == 1
    tutor.post("bench-finish", session)
    post_act(colleague, session, "report:fill", 1, delay=MINUTE_MS)
    assert lab.earned(Response.objects.get()) == 100


def test_receive_running_bench_after_closing_is_scored_at_its_last_move(question, learner, wait):
    session = lab.go_to_bench(learner, question)
    lab.move(learner, session, *PERFECT)
    wait(60)
    set_open(question, False)
    collect_draft(session.attempt)
    assert lab.earned(Response.objects.get()) == 100


@pytest.mark.parametrize("is_finished_first", [False, True])
def test_receive_watched_learner_without_account_is_scored(course, quiz, tea, tutor, work, is_finished_first):
    question, member = lab.add_question(tutor, quiz, tea), course.members.create(role="learner", name="Uma")
    tutor.post("lab-watch", tea, learner=member.pk, question=question.pk)
    session = Session.objects.get()
    lab.act(tutor, session, "report:brew", 1)
    if is_finished_first:
        tutor.post("bench-finish", session)
    set_open(question, False)
    collect_draft(session.attempt)
    tutor.post("bench-finish", session)
    assert lab.earned(question.responses.get()) == 50
