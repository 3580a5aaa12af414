"""Joining a course when the address is already in use, or the form is sent twice."""

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher
from django.db import connection

from tests.pages import Page
from tests.quiz import PARTLY
from tests.visitor import Visitor
from tutormark.accounts.models import User

NIA = "nia@example.org"
PASSWORD, OWNER_PASSWORD = "tide-pool-lantern", "salt-marsh-heron"


def sign_up(visitor, path, name="Nia Okafor", password=OWNER_PASSWORD):
    """Post to `path` with its query string, as a browser does."""
    return Page(visitor.client.post(path, {"name": name, "email": NIA, "password": password}, follow=True))


@pytest.fixture
def class_link(course):
    return course.invitations.create(role="learner").get_absolute_url()


@pytest.fixture
def impostor(course, class_link):
    """Omar, who joined by the class link under Nia's address."""
    sign_up(visitor := Visitor(), class_link, "Omar Aziz", PASSWORD)
    visitor.member = course.members.get(name="Omar Aziz")
    return visitor


def test_join_class_link_with_taken_address_gives_owner_own_account(
    course, class_link, impostor, quiz, stranger, mailed_link
):
    attempt = impostor.answer(quiz, *PARTLY)
    uploaded_attempt = quiz.attempts.create(learner=course.members.create(role="learner", name="N. O.", email=NIA))
    assert "We have e-mailed a link there" in sign_up(stranger, class_link).text
    assert "It is in the name of Omar Aziz" in stranger.open(link := mailed_link(NIA)).text
    assert sign_up(stranger, link).path == course.get_absolute_url()

    owner = course.members.get(user__username=NIA)
    assert (owner.name, owner.email, list(owner.attempts.all())) == ("Nia Okafor", NIA, [uploaded_attempt])
    impostor_member = course.members.get(attempts=attempt)
    assert (impostor_member.name, impostor_member.address) == ("Omar Aziz", "")
    assert "Your account has no e-mail address" in impostor.get("course", course).text
    assert not course.invitations.filter(email=NIA).exists()
    assert Visitor().post("login", username=NIA, password=OWNER_PASSWORD).path == "/"


def test_join_personal_link_with_taken_address_needs_no_email(course, impostor, tutor, stranger):
    tutor.post("people", course, people=NIA, role="learner")
    link = course.invitations.get(email=NIA).get_absolute_url()
    assert sign_up(stranger, link).path == course.get_absolute_url()
    assert User.objects.get(username=NIA).name == "Nia Okafor"


def test_join_personal_link_of_other_course_needs_emailed_proof(impostor, outsider, stranger, mailed_link):
    link = outsider.member.course.invitations.create(role="learner", email=NIA).get_absolute_url()
    assert "Omar" not in stranger.open(link).text
    sign_up(stranger, f"{link}?proof=mistyped")
    assert User.objects.get(username=NIA).name == "Omar Aziz"
    sign_up(stranger, mailed_link(NIA))
    assert User.objects.get(username=NIA).name == "Nia Okafor"


def test_join_confirmed_address_is_never_taken(course, class_link, impostor, stranger, mailed_link):
    confirmation_link = mailed_link(NIA)
    sign_up(stranger, class_link)
    claim_link = mailed_link(NIA)
    impostor.client.post(confirmation_link)
    assert "Sign in instead" in sign_up(stranger, class_link).text
    sign_up(stranger, claim_link)
    assert User.objects.get(username=NIA).name == "Omar Aziz"


def test_join_claim_link_does_not_readmit_removed_member(course, class_link, impostor, tutor, stranger, mailed_link):
    tutor.post("member-remove", course, impostor.member)
    sign_up(stranger, class_link)
    impostor.client.post(mailed_link(NIA))
    assert impostor.get("course", course).status == 404


def test_join_form_sent_twice_signs_in_to_one_account(course, class_link):
    assert [sign_up(Visitor(), class_link).path for _ in range(2)] == [course.get_absolute_url()] * 2
    assert course.members.count() == 1


def test_join_used_invitation_links_to_sign_in(course, stranger):
    link = course.invitations.create(role="learner", email=NIA).get_absolute_url()
    sign_up(stranger, link)
    assert 'href="/accounts/login/">Sign in' in Visitor().open(link).html
    assert "Go to your courses" in stranger.open(link).text


def test_join_hashes_password_outside_transaction(class_link, stranger, monkeypatch):
    depths, encode = [], MD5PasswordHasher.encode

    def record_depth(*arguments):
        depths.append(len(connection.atomic_blocks))
        return encode(*arguments)

    monkeypatch.setattr(MD5PasswordHasher, "encode", record_depth)
    sign_up(stranger, class_link)
    assert depths == [len(connection.atomic_blocks)]
