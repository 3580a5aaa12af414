"""Correcting one's own name and e-mail address."""

import pytest

from tests.visitor import Visitor
from tutormark.accounts.models import User

OLD_EMAIL, NEW_EMAIL = "lena@example.org", "l.roth@example.org"
PASSWORD = "tide-pool-lantern"


def edit_profile(visitor, **changes):
    return visitor.send(visitor.get("profile"), **changes)


def can_sign_in(username):
    return Visitor().post("login", username=username, password=PASSWORD).path == "/"


def test_edit_profile_name_updates_copies_but_not_tutors_correction(course, tutor, learner, outsider):
    other_member = outsider.member.course.members.create(user=learner.user, role="learner", name="ROTH, Helena")
    assert "Your name is changed" in edit_profile(learner, name="Lena Röth").text
    assert "Lena Röth" in tutor.get("people", course).text
    other_member.refresh_from_db()
    assert other_member.name == "ROTH, Helena"


def test_edit_profile_email_changes_only_once_confirmed(course, quiz, learner, mailed_link, mailoutbox, work):
    attempt = quiz.attempts.create(learner=course.members.create(role="learner", name="L. Roth", email=NEW_EMAIL))
    edit_profile(learner, email="L.Roth@example.org", password=PASSWORD)
    learner.open(link := mailed_link(NEW_EMAIL))
    assert (can_sign_in(OLD_EMAIL), can_sign_in(NEW_EMAIL)) == (True, False)
    assert not learner.member.attempts.exists()

    learner.client.post(link)
    assert (can_sign_in(OLD_EMAIL), can_sign_in(NEW_EMAIL)) == (False, True)
    assert course.members.get(email=NEW_EMAIL) == learner.member
    assert list(learner.member.attempts.all()) == [attempt]
    assert learner.open(link).status == 404
    work()
    assert (mailoutbox[-1].to, mailoutbox[-1].subject) == ([OLD_EMAIL], "Your address for tutormark has changed")


@pytest.mark.parametrize("password", ["", "guess"])
def test_edit_profile_email_without_password_sends_nothing(learner, work, mailoutbox, password):
    assert "Give your current password" in edit_profile(learner, email=NEW_EMAIL, password=password).text
    work()
    assert not mailoutbox


def test_confirm_email_other_account_or_expired_link_changes_nothing(learner, classmate, mailed_link, monkeypatch):
    edit_profile(learner, email=NEW_EMAIL, password=PASSWORD)
    assert classmate.client.post(link := mailed_link(NEW_EMAIL)).status_code == 404
    monkeypatch.setattr("tutormark.courses.profiles.TOKEN_MAX_AGE", -1)
    assert learner.client.post(link).status_code == 404
    assert not User.objects.filter(email=NEW_EMAIL).exists()


def test_confirm_email_confirmed_by_other_account_is_refused(learner, classmate, mailed_link):
    edit_profile(learner, email=classmate.user.email, password=PASSWORD)
    assert "already has an account" in learner.send(learner.open(mailed_link(classmate.user.email))).text
    assert can_sign_in(OLD_EMAIL)


def test_confirm_email_after_typo_withdraws_link_sent_to_wrong_address(course, stranger, mailed_link):
    token = course.invitations.create(role="learner").token
    stranger.post("join", token, name="Lena", email="lean@example.org", password=PASSWORD)
    wrong_link = mailed_link("lean@example.org")
    edit_profile(stranger, name="Lena Roth", email=OLD_EMAIL, password=PASSWORD)
    stranger.client.post(mailed_link(OLD_EMAIL))
    assert list(course.members.values_list("name", "email")) == [("Lena Roth", OLD_EMAIL)]
    assert Visitor().open(wrong_link).status == 404


def test_edit_profile_account_without_password_is_read_only(db):
    visitor = Visitor(User.objects.create_user("lti-1", name="Ben Adler"))
    assert "come from your LMS" in visitor.post("profile", name="Ben", email=NEW_EMAIL).text
    assert User.objects.get().name == "Ben Adler"
