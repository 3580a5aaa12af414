from datetime import timedelta

import pytest
from django.utils import timezone

from grading.models import Upload
from tests import lab
from tests.quiz import ANSWERS_FILE, PARTLY, RUBRIC_FILE
from tests.visitor import Visitor
from tutormark.courses.models import Attempt
from tutormark.privacy import erasing
from tutormark.privacy.tasks import tidy

DAY = 24 * 60


@pytest.fixture
def after(wait, work):
    """Call it to let some days pass. The site starts the daily job once, and it goes on by itself."""
    tidy.enqueue()

    def days(count):
        wait(count * DAY)
        work()

    return days


def again(person):
    """Their session has run out meanwhile."""
    return Visitor(person.user, person.member)


def names(course):
    return set(course.members.filter(role="learner").values_list("name", flat=True))


def test_a_learner_is_warned_and_then_erased_on_the_day(course, quiz, tutor, learner, sit, after, mailoutbox):
    sit(learner, PARTLY)
    tutor.post("privacy", course, months=6)
    after(150)
    assert "erased" not in again(learner).get("course", course).text
    mailoutbox.clear()

    after(3)
    day = (timezone.localdate() + timedelta(days=30)).strftime("%d %B %Y").lstrip("0")
    assert f"will be erased on {day}" in again(learner).get("course", course).text
    assert f"From {day}, the retention period erases 1 learner " in again(tutor).get("course", course).text
    after(29)
    assert sorted(each.to[0] for each in mailoutbox if day in each.body) == ["lena@example.org", "tess@example.org"]
    assert names(course) == {"Lena Roth"}

    after(1)
    assert (names(course), Attempt.objects.count(), course.erasures.get().cause) == (set(), 0, "retention")
    assert again(tutor).get("assessment", quiz).status == 200


def test_one_who_became_staff_is_warned_and_loses_only_their_work(course, tutor, learner, sit, after, mailoutbox):
    sit(learner, PARTLY)
    course.members.filter(user=learner.user).update(role="expert")
    tutor.post("privacy", course, months=6)
    after(160)
    assert [each.to for each in mailoutbox if "You stay on its staff" in each.body] == [["lena@example.org"]]
    after(31)
    assert (Attempt.objects.count(), course.members.get(user=learner.user).role) == (0, "expert")
    after(40)
    assert course.erasures.count() == 1


def test_work_that_is_long_overdue_still_gets_the_whole_warning(course, imported, tutor, after, monkeypatch):
    monkeypatch.setattr(erasing, "MAX_BATCH_ANSWERS", 1)
    imported()
    uploaded = names(course)
    after(1000)
    assert names(course) == uploaded
    again(tutor).post("privacy", course, months=3)
    after(0)
    after(29)
    assert names(course) == uploaded
    after(1)
    assert (names(course), course.erasures.count()) == (set(), len(uploaded))


@pytest.mark.parametrize("months", ["", 24])
def test_a_longer_period_calls_it_off(course, attempt, tutor, after, months):
    tutor.post("privacy", course, months=3)
    after(100)
    assert "retention period erases" in again(tutor).get("course", course).text
    again(tutor).post("privacy", course, months=months)
    assert "retention period erases" not in again(tutor).get("course", course).text
    after(100)
    assert names(course) == {"Lena Roth"}


def test_whoever_is_at_work_stays_and_so_do_other_courses(
    course, quiz, tutor, learner, classmate, enrol, after, outsider
):
    enrol("Ida Idle")
    enrol("Otto Other", course=outsider.member.course)
    tutor.post("privacy", course, months=3)
    after(100)
    after(29)
    again(learner).answer(quiz, *PARTLY)
    again(classmate).start(quiz)
    after(1)
    assert (names(course), names(outsider.member.course)) == ({"Lena Roth", "Omar Aziz"}, {"Otto Other"})


def test_a_mark_that_is_in_dispute_stays_until_a_tutor_has_replied(course, quiz, tutor, learner, sit, after):
    attempt = sit(learner, PARTLY)
    tutor.post("privacy", course, months=3)
    after(100)
    again(learner).post("regrade-ask", attempt, attempt.responses.first(), reason="Look again.")
    after(100)
    assert names(course) == {"Lena Roth"}
    tutor = again(tutor)
    tutor.send(tutor.get("regrade", quiz.regrades.get()), text="It stands.")
    after(1)
    after(30)
    assert names(course) == set()


def test_new_work_needs_a_new_warning_even_if_the_site_was_off_meanwhile(course, quiz, tutor, learner, after):
    tutor.post("privacy", course, months=3)
    after(100)
    again(learner).answer(quiz, *PARTLY)
    assert "will be erased" not in again(learner).get("course", course).text
    after(200)
    assert "will be erased" in again(learner).get("course", course).text


def test_forgotten_uploads_and_invitations_go_by_themselves(course, tutor, after):
    tutor.upload(course, RUBRIC_FILE, ANSWERS_FILE)
    lab.upload(tutor, tea := course.procedures.create(definition=lab.TEA), lab.sessions_file())
    tutor.post("people", course, people="nia@example.org", role="learner")
    after(0)
    assert (Upload.objects.exists(), tea.uploads.exists()) == (True, True)
    after(2)
    assert not tea.uploads.exists()
    assert (Upload.objects.exists(), course.invitations.exists()) == (False, True)
    after(13)
    assert not course.invitations.exists()
