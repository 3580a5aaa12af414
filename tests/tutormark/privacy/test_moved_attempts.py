"""Erasing a learner whose attempts once belonged to another membership."""

import pytest

from tests.quiz import PARTLY
from tests.tutormark.privacy.traces import ANSWER, tables_holding
from tutormark.courses import people
from tutormark.courses.learner_editing import merge_learners, split_learner
from tutormark.courses.person import Person

OLD_EMAIL = "l.roth@example.net"


@pytest.fixture
def posted_attempt(quiz, program, tutor, webhook, work):
    """It has two webhook deliveries, and its learner has an unsent result e-mail and an invitation."""
    program.hand_in(quiz, "test-1", ANSWER, PARTLY[1], learner={"name": "L Roth", "email": OLD_EMAIL})
    work()
    tutor.confirm_all(attempt := quiz.attempts.get())
    tutor.post("release", quiz)
    people.invite(quiz.course, [Person("L Roth", OLD_EMAIL)], "learner")
    assert webhook.deliveries.count() == 2
    return attempt


def test_erase_merged_learner_deletes_copies_under_absorbed_membership(course, posted_attempt, tutor, learner):
    merge_learners(learner.member, posted_attempt.learner)
    tutor.post("learner-erase", course, learner.member, is_sure="on")
    assert tables_holding("Roth", ANSWER, OLD_EMAIL) == set()


def test_erase_split_learner_deletes_deliveries_of_moved_attempt(course, posted_attempt, tutor, webhook):
    member = split_learner(posted_attempt.learner, Person("Other", ""), [posted_attempt.pk], {})
    tutor.post("learner-erase", course, member, is_sure="on")
    assert not webhook.deliveries.exists()
