"""Two people do something at the same moment, on PostgreSQL through different hosts."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.exam.sitting import Exam
from tests.faults.stand_ins import DAWDLE
from tests.tutormark.hosting.running import eventually
from tests.visitor import url


@pytest.fixture(scope="module")
def exam(site):
    exam = Exam(site, learners=5, tutors=2)
    yield exam
    assert exam.errors == 0


@pytest.fixture
def answers(site, exam):
    """Another learner's two, pre-marked."""
    (learner := exam.learners.pop()).sit()
    eventually(lambda: not exam.count("waiting"), "pre-marking")
    own = "select id from courses_attempt where learner_id = :learner"
    rows = site.rows(
        f"select id from courses_response where attempt_id in ({own}) order by question_id", learner=learner.member
    )
    return [pk for (pk,) in rows]


def at_once(*posts):
    with ThreadPoolExecutor(len(posts)) as pool:
        return list(pool.map(lambda post: post[0].ask("race", post[1], post[2], {DAWDLE: "yes"}), posts))


def decision(tutor, answer):
    card = tutor.open(url("review", answer))
    return tutor, card.path, {**card.fields, "comment": tutor.address, "warned": "1"}


def test_a_learner_in_two_tabs_gets_one_attempt(site, exam):
    learner = exam.learners.pop()
    first, second = at_once(*2 * [(learner, url("start", exam.assessment), {})])
    paper = first.headers["Location"]
    assert second.headers["Location"] == paper
    at_once(*[(learner, paper, {f"answer_{pk}": text for pk in exam.questions}) for text in ("One tab", "The other")])
    attempts = "select id from courses_attempt where learner_id = :learner"
    texts = site.rows(f"select text from courses_response where attempt_id in ({attempts})", learner=learner.member)
    assert texts in (2 * [("One tab",)], 2 * [("The other",)])


def test_of_two_decisions_on_one_answer_one_is_stored_and_the_other_is_shown_back(site, exam, answers):
    replies = at_once(*[decision(tutor, answers[0]) for tutor in exam.tutors])
    saved = [(tutor.address,) for tutor, reply in zip(exam.tutors, replies, strict=True) if reply.is_redirect]
    assert len(saved) == 1
    assert site.rows("select comment from courses_mark where response_id = :id", id=answers[0]) == saved


def test_an_attempts_last_two_decisions_make_it_ready_and_two_releases_release_it_once(site, exam, answers):
    at_once(*map(decision, exam.tutors, answers))
    attempt = "(select attempt_id from courses_response where id = :id)"
    assert site.rows(f"select state from courses_attempt where id = {attempt}", id=answers[0]) == [("ready",)]
    at_once(*[(tutor, url("release", exam.assessment), {}) for tutor in exam.tutors])
    assert site.count(f"courses_release where attempt_id = {attempt}", id=answers[0]) == 1


def test_no_mark_is_left_under_a_rubric_that_was_replaced_meanwhile(site, exam, answers):
    editor, marker = exam.tutors
    form = editor.open(url("question-edit", exam.questions[0]))
    edit = {**form.fields, "concept-0-text": "Call for an ambulance"}
    edited, _ = at_once((editor, form.path, edit), decision(marker, answers[0]))
    # The edit needs confirming, and again if the decision changed its effect after the preview.
    for _ in range(2):
        if edited.is_redirect:
            break
        token = re.search(r'name="confirmed" value="(\w+)"', edited.text)[1]
        edited = editor.ask("race", form.path, edit | {"confirmed": token})
    assert edited.is_redirect
    # Whichever came first, nobody has judged the new concept.
    assert site.rows("select state from courses_response where id = :id", id=answers[0]) != [("decided",)]
