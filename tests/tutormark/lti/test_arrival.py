import pytest

from tests.lms import PICKING, TEACHER, Activity, Lms
from tests.quiz import PARTLY
from tutormark.accounts.models import User
from tutormark.courses.models import Course
from tutormark.lti.models import Context, Identity, Link, Platform

PASSWORD = "tide-pool-lantern"


def as_new_teacher(teacher, activity):
    return teacher.choose(teacher.launch(activity), new="")


def test_a_student_lands_on_the_assessment_as_a_learner(course, arrive):
    course.assessments.create(title="Another test", is_open=True)
    ben = arrive("ben")
    assert "Quiz Pass mark 60%" in ben.page.text
    assert "Another test" not in ben.page.text
    assert (ben.member.course, ben.member.role, ben.member.name) == (course, "learner", "Ben Adler")
    assert arrive("ben").member == ben.member


def test_the_lms_decides_name_and_role_at_each_launch(lms, quiz, arrive):
    arrive("ben")
    lms.people["ben"].name, lms.people["ben"].role = "<b>Ben</b>", TEACHER
    ben = arrive("ben")
    assert (ben.member.role, ben.page.path) == ("tutor", quiz.get_absolute_url())
    assert "<b>Ben</b>" in ben.page.text


def test_a_removed_learner_stays_out(course, tutor, arrive):
    tutor.post("member-remove", course, arrive("ben").member)
    assert "You were removed" in arrive("ben").page.text


def test_the_next_person_at_a_computer_does_not_get_the_last_ones_account(course, arrive):
    shared = arrive("ben")
    shared.person = "tess"
    shared.launch()
    assert shared.get("course", course).path == "/accounts/login/"


def test_an_address_alone_opens_no_account(lms, tutor, arrive):
    lms.people["ben"].email = tutor.user.email
    ben = arrive("ben")
    assert "don't match an account" in ben.send(ben.page, password="a guess").text
    assert not Identity.objects.exists()
    ben.choose(ben.page, new="")
    assert Identity.objects.get().user != tutor.user


def test_an_account_connects_to_one_person_of_the_lms(lms, learner, arrive):
    lms.people["ben"].email = lms.people["mia"].email = learner.user.email
    ben, mia = arrive("ben"), arrive("mia")
    ben.send(ben.page, password=PASSWORD)
    assert "connected to someone else" in mia.send(mia.page, password=PASSWORD).text
    assert arrive("ben").member == learner.member


@pytest.mark.parametrize("is_proven", [False, True])
def test_a_reset_disconnects_an_account_whose_address_was_never_proven(
    lms, learner, arrive, stranger, mailed_link, is_proven
):
    lms.people["ben"].email = learner.user.email
    ben = arrive("ben")
    ben.send(ben.page, password=PASSWORD)
    learner.user.memberships.update(email=learner.user.email if is_proven else "")
    stranger.post("password_reset", email=learner.user.email)
    page = stranger.open(mailed_link(learner.user.email))
    page = stranger.send(page, new_password1=f"{PASSWORD}-2", new_password2=f"{PASSWORD}-2")
    assert ("from your LMS again" not in page.text) == Identity.objects.filter(user=learner.user).exists() == is_proven


def test_platforms_that_share_an_issuer_share_no_people(settings, arrive, browser_of):
    arrive("ben")
    ben = browser_of("ben")
    with Lms(tool_url=settings.SITE_URL, client_id="client-2") as other:
        keys = Platform.objects.values("private_key", "public_key").get()
        Platform.objects.create(**other.details, **keys)
        other.people, ben.lms = ben.lms.people, other
        assert "isn't ready yet" in ben.launch().text
    assert User.objects.filter(name="Ben Adler").count() == 2


def test_a_tutor_brings_their_course_and_picks_an_assessment(lms, course, quiz, tutor, browser_of):
    tess = browser_of("tess")
    courses = tess.send(tess.launch(PICKING), password=PASSWORD)
    returning = tess.send(tess.send(courses, course=course.pk), assessment=quiz.pk)
    item = lms.add_picked({"JWT": returning.fields["JWT"][0]})
    assert (item["title"], item["lineItem"]["scoreMaximum"]) == ("Quiz", 100)
    assert "Quiz Pass mark" in browser_of("ben").launch("picked").text


def test_a_new_teacher_can_start_from_nothing(lms, browser_of):
    lms.activities["quiz"] = Activity("Weekly quiz")
    tess, ben = browser_of("tess"), browser_of("ben")
    assert "isn't ready yet" in ben.launch().text
    assessments = tess.send(as_new_teacher(tess, "quiz"))
    assert "Give the new assessment a title" in tess.send(assessments, title="").text
    assert "No questions yet" in tess.send(assessments).text
    assert (Course.objects.get().title, Link.objects.get().assessment.title) == ("Science SCI-1", "Weekly quiz")
    assert "This assessment is closed" in ben.launch().text
    assert "has expired" in tess.send(assessments).text


def test_a_teacher_cannot_reach_a_course_that_is_not_theirs(lms, course, quiz, browser_of):
    lms.activities["quiz"] = Activity("Copied", {"tutormark_assessment": str(quiz.pk)})
    tess = browser_of("tess")
    courses = as_new_teacher(tess, "quiz")
    assert "Select a valid choice" in tess.send(courses, course=course.pk).text
    assert "Select a valid choice" in tess.send(tess.send(courses), assessment=quiz.pk).text
    assert not Link.objects.exists()


def test_a_student_cannot_pick(arrive):
    assert "Only a teacher" in arrive("ben", PICKING).page.text


def test_disconnecting_keeps_people_and_marks(connected, course, tutor, arrive, sit):
    sit(arrive("ben"), PARTLY)
    tutor.post("lti-disconnect", connected)
    assert not Context.objects.exists()
    assert tutor.gradebook(course)["Ben Adler"][0] == "54.17"
    assert "isn't ready yet" in arrive("ben").page.text


def test_the_emailed_result_needs_no_password(arrive, sit, mailed_link, stranger):
    sit(arrive("ben"), PARTLY)
    assert "54.17%" in stranger.open(mailed_link("ben@example.org")).text


def test_practice_gives_feedback_and_sends_no_grade(lms, quiz, tutor, arrive, work):
    tutor.change_settings(quiz, is_practice="on")
    ben = arrive("ben")
    assert "Quiz Practice" in ben.page.text
    attempt = ben.answer(quiz, *PARTLY)
    work()
    assert "54.17% Provisional" in ben.get("result", attempt).text
    assert not lms.gradebook("quiz")
    assert "Marks in the LMS" not in tutor.get("assessment", quiz).text


def test_choose_assessment_sent_twice_at_once_creates_one(course, connected, browser_of):
    tess = browser_of("tess")
    page = as_new_teacher(tess, PICKING)
    session_data = dict(tess.client.session)
    for _ in range(2):
        # Each of two simultaneous requests loads the session before the other saves it.
        session = tess.client.session
        session.update(session_data)
        session.save()
        tess.send(page, assessment="new", title="Midterm")
    assert course.assessments.filter(title="Midterm").count() == 1
