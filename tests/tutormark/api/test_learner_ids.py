import hashlib
import json

import pytest

from tests import banks, lab
from tests.quiz import PERFECT, WRONG
from tutormark.api.models import Submission

MARIA = {"name": "Maria Rossi"}


def post_learners(program, quiz, *learners):
    """Post a test for each learner, and return the id of the member that each went to."""
    return [
        program.hand_in(quiz, f"t-{index}", *WRONG, learner=learner)["learner"]["id"]
        for index, learner in enumerate(learners)
    ]


def test_post_same_name_without_id_creates_two_learners(program, quiz):
    assert len(set(post_learners(program, quiz, MARIA, MARIA))) == 2


def test_post_equal_ids_are_one_learner(program, quiz):
    learners = [{"id": "é7", **MARIA}, {"id": "e\u03017", "name": "M. Bianchi", "email": "m@example.org"}, {"id": "é7"}]
    assert len(set(post_learners(program, quiz, *learners))) == 1
    assert program.get("attempts", quiz)["results"][0]["learner"]["external_id"] == "é7"


def test_post_different_ids_with_one_address_are_different_learners(program, quiz):
    family = {"email": "family@example.org", **MARIA}
    assert len(set(post_learners(program, quiz, {"id": "a", **family}, {"id": "A", **family}))) == 2
    assert "Several learners have the address" in program.hand_in(quiz, "x", learner=family, status=409)["detail"]


def test_post_new_id_with_known_address_links_member(program, quiz, learner):
    member_ids = post_learners(program, quiz, {"id": "7", "email": "lena@example.org"}, {"id": "7"})
    assert member_ids == [learner.member.pk] * 2


def test_post_retry_of_test_stored_by_first_release_is_recognised(program, quiz):
    first = program.hand_in(quiz, "t-1", *PERFECT, learner=MARIA)
    person = {"name": "Maria Rossi", "email": "", "student_id": "", "canvas_id": ""}
    texts = list(zip(quiz.questions.values_list("pk", flat=True), PERFECT, strict=True))
    Submission.objects.update(digest=hashlib.sha256(json.dumps([person, texts]).encode()).hexdigest())
    assert program.hand_in(quiz, "t-1", *PERFECT, learner=MARIA)["id"] == first["id"]
    assert program.hand_in(quiz, "t-1", *PERFECT, learner={"id": "7", **MARIA})["id"] == first["id"]


def test_post_known_code_with_another_id_is_refused(program, quiz):
    program.hand_in(quiz, "t-1", learner={"id": "7", **MARIA})
    program.hand_in(quiz, "t-1", learner={"id": "8", **MARIA}, status=409)


def test_post_short_answer_over_limit_is_refused(program, course, tutor, work):
    assessment = banks.import_bank(tutor, course, work, "Two and two? {=four}")
    program.hand_in(assessment, "t-1", "x" * 1000)
    assert "the limit is 1,000" in program.hand_in(assessment, "t-2", "x" * 1001, status=400)["detail"]


def test_lab_session_shared_address_requires_learner_id(program, course):
    procedure = course.procedures.create(definition=lab.TEA)
    _, second = (course.members.create(role="learner", email="family@example.org", external_id=id) for id in "12")
    reply = program.post("sessions", procedure, code="a", learner="family@example.org", status=400)
    assert "Send learner_id" in reply["detail"]
    program.post("sessions", procedure, code="a", learner_id="2", status=201)
    assert procedure.sessions.get().learner == second


@pytest.mark.parametrize("identifier", [{"id": "s1"}, {"email": "maria@example.org"}])
def test_post_erased_learner_is_refused_until_confirmed(course, program, quiz, tutor, identifier):
    person = MARIA | identifier
    [member_id] = post_learners(program, quiz, person)
    tutor.post("learner-erase", course, member_id, is_sure="on")

    assert "was erased" in program.hand_in(quiz, "t-0", *WRONG, status=409, learner=person)["detail"]
    assert not quiz.attempts.exists()
    program.hand_in(quiz, "namesake", *WRONG, learner=MARIA | {"id": "s2"})
    program.hand_in(quiz, "t-1", *WRONG, learner=person, query={"confirmed": "true"})
    program.hand_in(quiz, "t-2", *WRONG, learner=person)
