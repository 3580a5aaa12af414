import re
import threading

import pytest
from django.utils import timezone

from tests import choices
from tests.lms import TEACHER, Activity, by_canvass_rules, by_moodles_rules
from tests.quiz import PARTLY, PERFECT, WRONG
from tutormark.jobs.models import Job
from tutormark.lti import platforms, sending, tasks
from tutormark.lti.models import Grade, Platform

by_both_rules = pytest.mark.parametrize("rules", [by_moodles_rules, by_canvass_rules])


def release_together(quiz, tutor, work, *learners):
    for visitor in learners:
        attempt = visitor.answer(quiz, *PERFECT)
        work()
        tutor.confirm_all(attempt)
    tutor.post("release", quiz)
    work()


@pytest.fixture
def ben(arrive):
    return arrive("ben")


@pytest.fixture
def remark(quiz, tutor):
    """Call it to tick other concepts in an attempt's first answer, and release that."""

    def decide_and_release(attempt, ticks, **fields):
        tutor.decide(attempt.responses.get(question__number=1), ticks, **fields)
        tutor.post("release", quiz)

    return decide_and_release


@pytest.fixture
def later(work):
    """Call it to skip to the next try."""

    def run_retries():
        Grade.objects.exclude(due_at=None).update(due_at=timezone.now())
        Job.objects.update(due_at=timezone.now())
        work()

    return run_retries


@by_both_rules
def test_a_release_sends_the_mark_and_a_correction_follows_at_once(lms, quiz, tutor, ben, sit, work, remark):
    attempt = sit(ben, PARTLY)
    assert "Ben Adler 54.17% Pending" in tutor.get("lti-grades", quiz).text
    work()
    assert lms.gradebook() == {"ben": 10.834}
    remark(attempt, [1, 2])
    work()
    assert lms.gradebook() == {"ben": 12.5}
    assert "Ben Adler 62.5% Sent" in tutor.get("lti-grades", quiz).text
    assert "62.5% to College LMS: Sent" in tutor.get("attempt", attempt).text


@by_both_rules
def test_zero_is_sent_and_unmarked_or_unreleased_is_not(lms, quiz, tutor, ben, arrive, sit, work):
    sit(ben, WRONG)
    unreleased = arrive("mia").answer(quiz, *PERFECT)
    work()
    tutor.confirm_all(unreleased)
    arrive("mia")
    work()
    assert (lms.gradebook(), len(lms.posts)) == ({"ben": 0}, 1)


def test_an_unchanged_mark_is_not_sent_again(lms, quiz, tutor, ben, sit, work, remark):
    attempt = sit(ben, PARTLY)
    work()
    remark(attempt, [1], comment="Think of the dish")
    sit(ben, WRONG)
    remark(attempt, [1, 2])
    remark(attempt, [1])
    ben.launch()
    tutor.post("lti-retry", quiz)
    Job.objects.filter(task=tasks.send_grades.name).update(state=Job.State.WAITING)
    work()
    assert [post["scoreGiven"] for post in lms.posts] == [54.17]


def test_a_self_assessment_is_sent_on_submitting(lms, course, tutor, arrive, work):
    exam = choices.import_exam(tutor, course, work)
    type(exam).objects.filter(pk=exam.pk).update(is_open=True, is_self_assessed=True)
    lms.activities["exam"] = Activity("Exam", {"tutormark_assessment": str(exam.pk)})
    arrive("ben", "exam").answer(exam)
    work()
    assert lms.gradebook("exam") == {"ben": 0}


@by_both_rules
def test_one_refusal_stops_no_other(lms, quiz, tutor, ben, arrive, sit, work):
    lms.people["ben"].role = TEACHER
    release_together(quiz, tutor, work, ben, arrive("mia"))
    assert lms.gradebook() == {"mia": 20}
    page = tutor.get("lti-grades", quiz).text
    assert "1 sent, 0 pending, 1 failed" in page
    assert re.search(r"(hold a later grade|the learner have left)\. Next try", page)
    assert "Marks in the LMS 1 failed" in tutor.get("assessment", quiz).text


def test_a_retry_sends_the_latest_mark(lms, ben, sit, work, remark, later):
    lms.faults["ben"] = lambda: 503
    attempt = sit(ben, PARTLY)
    work()
    remark(attempt, [1, 2])
    later()
    lms.faults.clear()
    later()
    assert (lms.gradebook(), Grade.objects.get().state) == ({"ben": 12.5}, "sent")


def test_a_mark_is_put_back_after_a_try_that_may_have_arrived(lms, ben, sit, work, remark, later):
    attempt = sit(ben, PARTLY)
    work()
    lms.faults["ben"] = lambda: lms.rules(lms.cells["quiz", "ben"], lms.posts[-1], True) and 504
    remark(attempt, [1, 2])
    work()
    assert lms.gradebook() == {"ben": 12.5}
    lms.faults.clear()
    remark(attempt, [1])
    later()
    assert lms.gradebook() == {"ben": 10.834}


def test_a_release_during_a_send_is_not_lost(lms, ben, sit, work, remark, monkeypatch):
    attempt = sit(ben, PARTLY)
    post = sending.Column._post

    def release_meanwhile(*arguments):
        monkeypatch.setattr(sending.Column, "_post", post)
        remark(attempt, [1, 2])
        post(*arguments)

    monkeypatch.setattr(sending.Column, "_post", release_meanwhile)
    work()
    assert [post["scoreGiven"] for post in lms.posts] == [54.17, 62.5]


def test_retries_end_and_a_tutor_can_begin_them_again(lms, quiz, tutor, ben, sit, later, monkeypatch):
    monkeypatch.setattr(sending, "RETRY_GAPS", sending.RETRY_GAPS[:1])
    lms.faults["ben"] = lambda: 500
    sit(ben, PERFECT)
    for _ in range(3):
        later()
    assert len(lms.posts) == 2
    assert "no longer tried" in tutor.get("lti-grades", quiz).text
    lms.faults.clear()
    tutor.post("lti-retry", quiz)
    later()
    assert lms.gradebook() == {"ben": 20}


def test_a_silent_lms_is_given_up_on(lms, ben, sit, work, monkeypatch):
    over = threading.Event()
    lms.faults["ben"] = lambda: over.wait() and 500
    sit(ben, PERFECT)
    monkeypatch.setattr(platforms, "TIMEOUT_SECONDS", 0.3)
    work()
    over.set()
    assert "did not answer" in Grade.objects.get().problem


def test_a_redirect_is_not_followed(lms, ben, sit, work):
    lms.faults["ben"] = lambda: 307
    sit(ben, PERFECT)
    work()
    assert (len(lms.posts), "redirect" in Grade.objects.get().problem) == (1, True)


def test_a_wrong_token_url_is_named(lms, ben, sit, work):
    Platform.objects.update(token_url=f"{lms.url}/missing")
    sit(ben, PERFECT)
    work()
    assert "no access token (404)" in Grade.objects.get().problem


def test_a_long_send_gives_way_and_goes_on(lms, quiz, tutor, ben, arrive, work, monkeypatch):
    monkeypatch.setattr(tasks, "TURN_SECONDS", 0)
    release_together(quiz, tutor, work, ben, arrive("mia"))
    assert Job.objects.filter(task=tasks.send_grades.name, state=Job.State.DONE).count() == 2
    assert lms.gradebook() == {"ben": 20, "mia": 20}


def test_a_mark_from_before_the_first_launch_is_sent_then(lms, learner, ben, arrive, sit, work):
    sit(learner, PERFECT)
    lms.people["mia"].email = learner.user.email
    mia = arrive("mia")
    mia.send(mia.page, password="tide-pool-lantern")
    work()
    assert lms.gradebook() == {"mia": 20}


def test_staff_and_people_from_elsewhere_are_left_out_and_named(lms, quiz, tutor, ben, learner, sit, work):
    attempt = ben.answer(quiz, *PERFECT)
    work()
    tutor.confirm_all(attempt)
    lms.people["ben"].role = TEACHER
    ben.launch()
    sit(learner, PARTLY)
    work()
    assert lms.posts == []
    assert "2 released marks can't be sent" in (page := tutor.get("lti-grades", quiz).text)
    assert "Ben Adler, Lena Roth" in page


def test_marks_released_before_the_activity_took_grades_are_sent_then(lms, quiz, tutor, arrive, sit, work):
    lms.activities["quiz"].takes_grades = False
    ben = arrive("ben")
    sit(ben, PERFECT)
    assert "takes no grades" in tutor.get("lti-grades", quiz).text
    lms.activities["quiz"].takes_grades = True
    ben.launch()
    work()
    assert lms.gradebook() == {"ben": 20}


def test_each_section_gets_only_its_own_students(lms, connected, course, ben, arrive, sit, work):
    connected.platform.contexts.create(deployment="1", code="SCI-2", course=course)
    lms.activities["evening"] = Activity("Quiz", lms.activities["quiz"].custom, course="SCI-2")
    sit(ben, PERFECT)
    sit(arrive("mia", "evening"), WRONG)
    work()
    assert (lms.gradebook(), lms.gradebook("evening")) == ({"ben": 20}, {"mia": 0})
