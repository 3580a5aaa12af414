import re

import pytest

from tests import banks, lab
from tests.exports import preview
from tests.visitor import url
from tutormark.courses import result_links
from tutormark.courses.learner_editing import absorb_placeholders
from tutormark.courses.models import Attempt, Mark, Release

CLASS = (
    "Name,Email,Two and two?\nMaria Rossi,maria@example.org,four\nMaria Rossi,maria@example.org,five\nL Roth,,four\n"
)


def confirm(tutor, page, **changes):
    return tutor.send(page, confirmed=re.search(r'name="confirmed" value="(\w+)"', page.html)[1], **changes)


@pytest.fixture
def import_class(course, tutor, work):
    def import_table():
        page = preview(tutor, course, CLASS)
        tutor.send(page)
        work()
        return tutor.open(page.path)

    return import_table


@pytest.fixture
def assessment(course, tutor, work, import_class):
    """Released: a pass and a fail under Maria Rossi, and a pass under L Roth."""
    assessment = banks.import_bank(tutor, course, work, "Two and two? {=four}")
    import_class()
    tutor.post("release", assessment)
    return assessment


@pytest.fixture
def maria(course, assessment):
    return course.members.get(name="Maria Rossi")


@pytest.fixture
def roth(course, assessment):
    return course.members.get(name="L Roth")


@pytest.fixture
def procedure(course):
    return course.procedures.create(definition=lab.TEA)


def test_people_page_lists_and_finds_learners_without_account(course, tutor, maria):
    assert url("learner", course, maria) in tutor.get("people", course).html
    found = tutor.open(url("people", course) + "?q=MARIA%40").text
    assert ("Maria Rossi" in found, "L Roth" in found) == (True, False)


def test_correction_new_address_revokes_old_links_after_confirmation(course, tutor, stranger, maria, import_class):
    attempt = maria.attempts.first()
    old_link = result_links.path_to(attempt)
    course.invitations.create(role="learner", email=maria.email)
    page = tutor.send(tutor.get("learner", course, maria), name="Maria Russo", email="Russo@example.org")
    assert "russo@example.org will have access to these results" in page.text
    assert stranger.open(old_link).status == 200

    confirm(tutor, page)
    maria.refresh_from_db()
    attempt.refresh_from_db()
    assert (maria.name, maria.email, course.invitations.count()) == ("Maria Russo", "russo@example.org", 0)
    assert [stranger.open(link).status for link in (old_link, result_links.path_to(attempt))] == [404, 200]
    assert "Nothing was added" in import_class().text


def test_correction_changed_after_preview_is_previewed_again(course, tutor, roth):
    page = tutor.send(tutor.get("learner", course, roth), email="roth@example.org")
    assert "Something changed since the preview" in confirm(tutor, page, email="other@example.org").text
    roth.refresh_from_db()
    assert roth.email == ""


def test_correction_address_of_another_member_is_refused(course, tutor, roth, learner):
    assert "Lena Roth already has" in tutor.send(tutor.get("learner", course, roth), email="lena@example.org").text


def test_correction_account_holder_address_is_unchanged(course, tutor, learner):
    page = tutor.send(tutor.get("learner", course, learner.member), email="x@example.org", student_id="S1")
    confirm(tutor, page, email="x@example.org")
    learner.member.refresh_from_db()
    assert (learner.member.email, learner.member.student_id) == ("lena@example.org", "S1")


def test_merge_into_account_keeps_all_work(course, tutor, learner, roth, procedure, import_class):
    attempt = roth.attempts.get()
    session = procedure.sessions.create(source="observed", learner=roth)
    roth.extra_times.create(grant="25", by=tutor.user)
    counts = [model.objects.count() for model in (Attempt, Mark, Release)]
    page = tutor.get("learner-merge", course, roth, learner.member)
    assert learner.get("result", attempt).status == 404

    confirm(tutor, page)
    assert "100%" in learner.get("result", attempt).text
    assert list(learner.member.lab_sessions.all()) == [session]
    assert learner.member.extra_times.get().grant == "25"
    assert "L Roth" not in tutor.gradebook(course)
    assert "Nothing was added" in import_class().text
    assert [model.objects.count() for model in (Attempt, Mark, Release)] == counts


def test_merge_different_api_ids_both_find_kept_learner(course, tutor, program, quiz):
    first, second = (program.hand_in(quiz, id, learner={"id": id})["learner"]["id"] for id in "ab")
    confirm(tutor, tutor.get("learner-merge", course, first, second))
    assert program.hand_in(quiz, "c", learner={"id": "b"})["learner"]["id"] == first


def test_merge_two_accounts_is_refused(course, tutor, learner, classmate):
    assert "Both have an account" in tutor.get("learner-merge", course, learner.member, classmate.member).text


def test_merge_two_drafts_is_refused(course, tutor, assessment, maria, roth):
    for member in (maria, roth):
        assessment.attempts.create(learner=member)
    assert "Both have an attempt under way" in tutor.get("learner-merge", course, maria, roth).text


def test_merge_attempt_added_after_preview_is_previewed_again(course, tutor, assessment, maria, roth):
    page = tutor.get("learner-merge", course, maria, roth)
    assessment.attempts.create(learner=roth, state=Attempt.State.MARKING)
    assert "Something changed since the preview" in confirm(tutor, page).text
    assert roth.attempts.count() == 2


def test_learner_pages_staff_or_other_course_are_not_found(course, tutor, colleague, maria, enrol, outsider):
    foreign = enrol("Fay Ford", course=outsider.member.course).member
    assert {tutor.get("learner-merge", course, maria, other).status for other in (colleague.member, foreign)} == {404}


def test_split_restores_hidden_fail_and_revokes_its_link(course, tutor, stranger, maria, procedure):
    passed, failed = maria.attempts.all()
    links = [result_links.path_to(attempt) for attempt in (passed, failed)]
    sessions = [
        procedure.sessions.create(source="observed", learner=maria, attempt=one) for one in (failed, None, None)
    ]
    page = tutor.get("learner-split", course, maria)
    page = tutor.send(page, name="Maria Rossi II", moved=[failed.pk, f"lab-{sessions[1].pk}"])
    assert maria.attempts.count() == 2

    confirm(tutor, page)
    gradebook = tutor.gradebook(course)
    assert [gradebook[name][1] for name in ("Maria Rossi", "Maria Rossi II")] == ["Pass", "Fail"]
    assert [stranger.open(link).status for link in links] == [200, 404]
    assert list(maria.lab_sessions.all()) == [sessions[2]]


def test_split_with_address_of_source_moves_address_and_revokes_all_links(course, tutor, stranger, maria):
    passed, failed = maria.attempts.all()
    link = result_links.path_to(passed)
    confirm(tutor, tutor.send(tutor.get("learner-split", course, maria), email=maria.email, moved=[failed.pk]))
    assert course.members.get(email="maria@example.org").attempts.get() == failed
    assert stranger.open(link).status == 404


def test_split_attempt_of_another_learner_is_rejected(course, tutor, maria, roth):
    page = tutor.send(tutor.get("learner-split", course, maria), moved=[roth.attempts.get().pk])
    assert "Select a valid choice" in page.text


@pytest.mark.parametrize(("ids", "attempt_count"), [(["7"], 1), (["7", "8"], 0)])
def test_absorb_placeholders_merges_only_one_person(course, quiz, learner, ids, attempt_count):
    for id in ids:
        quiz.attempts.create(learner=course.members.create(role="learner", email="lena@example.org", external_id=id))
    absorb_placeholders(learner.member)
    assert learner.member.attempts.count() == attempt_count
    assert learner.member.external_id == ("7" if attempt_count else "")


def test_correction_owner_of_old_address_is_imported_as_another_learner(course, tutor, work, maria):
    confirm(tutor, tutor.send(tutor.get("learner", course, maria), email="rossi@example.org"))
    tutor.send(preview(tutor, course, "Name,Email,Two and two?\nMaria Verdi,maria@example.org,four\n"))
    work()
    assert course.members.get(email="maria@example.org").attempts.count() == 1
