"""Transactions that take two row locks on PostgreSQL take them in one order."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from labscore import recording
from tests import lab
from tests.tutormark.hosting.running import eventually
from tutormark.courses import authoring, locking

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one write lock.")


@pytest.fixture
def db(transactional_db):
    pass


def has_waiting_lock():
    with connection.cursor() as cursor:
        cursor.execute("select exists(select from pg_locks where not granted)")
        return cursor.fetchone()[0]


@contextmanager
def block_other_transaction(take_lock, other_transaction):
    """Run the block in a transaction that has called `take_lock`, while `other_transaction` waits for it."""

    def run_and_disconnect():
        try:
            other_transaction()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            take_lock()
            future = pool.submit(run_and_disconnect)
            eventually(has_waiting_lock, "the other transaction to block")
            yield
        future.result()


def test_archiving_during_posted_test_does_not_deadlock(course, quiz, program):
    with block_other_transaction(lambda: locking.lock_course(course.pk), lambda: authoring.set_archived(course, True)):
        program.hand_in(quiz, "test-1", "It evaporates.")
    quiz.refresh_from_db()
    assert (quiz.attempts.count(), quiz.is_open) == (1, False)


def test_archiving_while_learner_starts_is_refused(course, quiz, tutor, learner):
    with block_other_transaction(lambda: locking.lock(quiz.pk), lambda: tutor.post("course-archive", course)):
        learner.start(quiz)
    quiz.refresh_from_db()
    assert quiz.is_open


def test_simulator_session_while_learner_opens_bench_does_not_deadlock(
    course, quiz, tutor, learner, classmate, program
):
    procedure = course.procedures.create(definition=lab.TEA)
    question = lab.add_question(tutor, quiz, procedure)
    attempt = learner.start(quiz)

    def post_session():
        program.post("sessions", procedure, status=201, code="1", learner=classmate.user.email, question=question.pk)

    with block_other_transaction(lambda: locking.lock(quiz.pk), post_session):
        recording.start_answer(attempt, question.lab)
    assert procedure.sessions.count() == 2
