"""Which e-mail an erasure deletes and an export lists."""

import json

import pytest

from tests.visitor import url
from tutormark.accounts.models import Letter, User
from tutormark.courses.models import Course


@pytest.fixture(params=["Anna", "Ann Lee", "Ann"])
def learners(request, course, tutor, learner, classmate):
    """Ann and a classmate with a similar or equal name. The tutor has an unsent e-mail about each."""
    for visitor, name in [(learner, "Ann"), (classmate, request.param)]:
        course.members.filter(pk=visitor.member.pk).update(name=name)
        visitor.post("lab-ask-time", course)
    return learner, classmate


def erase_learner(tutor, member):
    tutor.post("learner-erase", member.course, member, is_sure="on")


def test_erase_similar_name_deletes_only_own_unsent_email(tutor, learners):
    expected = Letter.objects.latest("pk")
    erase_learner(tutor, learners[0].member)
    assert list(Letter.objects.all()) == [expected]


def test_export_similar_name_lists_only_own_email(course, tutor, learners):
    content = b"".join(tutor.client.get(url("learner-export", course, learners[0].member)).streaming_content)
    [exported] = json.loads(content)["courses"][0]["accounts.letter"]
    assert exported["id"] == Letter.objects.earliest("pk").pk


def test_erase_similar_name_deletes_only_own_saved_email(
    tutor, learners, work, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.EMAIL_BACKEND, settings.EMAIL_FILE_PATH = "django.core.mail.backends.filebased.EmailBackend", tmp_path
    expected_subject = Letter.objects.latest("pk").subject
    work()
    with django_capture_on_commit_callbacks() as callbacks:
        erase_learner(tutor, learners[0].member)
    callbacks[-1]()
    lines = "".join(path.read_text() for path in tmp_path.iterdir()).splitlines()
    assert [line for line in lines if line.startswith("Subject:")] == [f"Subject: {expected_subject}"]


@pytest.mark.parametrize("learners", ["Anna", "Ann Lee"], indirect=True)
def test_erase_email_stored_without_references_deletes_only_own(tutor, learners):
    Letter.objects.update(references=[])
    expected = Letter.objects.latest("pk")
    erase_learner(tutor, learners[0].member)
    assert list(Letter.objects.all()) == [expected]


def test_erase_similar_course_title_keeps_email_of_other_course(course, tutor, learner):
    other_course = Course.objects.create(title=f"{course.title} II")
    other_course.members.create(user=tutor.user, role="tutor", name="Tess Ward")
    tutor.post("people", other_course, people=learner.user.email, role="learner")
    erase_learner(tutor, learner.member)
    assert Letter.objects.get().subject == "You are invited to Science II"


def test_erase_unconfirmed_address_keeps_email_to_its_owner(course, tutor, stranger):
    tutor.post("people", course, people="nia@example.org", role="learner")
    course.members.create(role="learner", name="Nia Okafor", email="nia@example.org")
    link = course.invitations.create(role="learner")
    stranger.post("join", link.token, name="Omar", email="nia@example.org", password="tide-pool-lantern")
    erase_learner(tutor, User.objects.get(name="Omar").memberships.get())
    assert Letter.objects.get().subject == "You are invited to Science"
