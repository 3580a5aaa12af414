"""What people type, and how often they and their programs may ask."""

import json
from itertools import count
from types import SimpleNamespace

import pytest
from django.urls import resolve
from rest_framework.throttling import AnonRateThrottle, SimpleRateThrottle, UserRateThrottle

from tests import banks, choices
from tests.answer_tab import AnswerTab
from tests.quiz import PARTLY
from tests.visitor import Visitor, answer_fields, url
from tutormark.accounts import tokens
from tutormark.accounts.models import User
from tutormark.courses.models import Invitation, Membership

limit = pytest.mark.limit


def complaint(page):
    """A form that is saved leads back to the assessment."""
    return "" if resolve(page.path).url_name == "assessment" else page.text


def refusal(reply):
    return reply.text if reply.status_code >= 400 else ""


def numbered(words, size):
    return [f"{words} {number}" for number in range(size)]


@pytest.fixture
def write(quiz, tutor):
    def question(text="Why?", concepts=("Because",), **fields):
        return complaint(tutor.write_question(quiz, text, dict.fromkeys(concepts, 1), **fields))

    return question


def drafting(learner, assessment):
    path = url("draft", learner.start(assessment))
    return lambda size: refusal(learner.client.post(path, answer_fields(assessment, "𝄞" * size)))


@limit("Characters in an open answer")
def test_answer(holds, quiz, learner):
    holds(drafting(learner, quiz))


@limit("Characters in a short answer")
def test_short_answer(holds, course, tutor, learner, work):
    assessment = banks.import_bank(tutor, course, work, "Two and two? {=four}")
    tutor.post("assessment-open", assessment)
    holds(drafting(learner, assessment))


@limit("Conflicting versions of one answer in a draft")
def test_conflicting_drafts(most, quiz, learner):
    draft, question = learner.start(quiz), quiz.questions.first()
    # The first text is stored as the answer, and each later one conflicts with it.
    tabs = [AnswerTab(learner, draft) for _ in range(most + 2)]
    refusals = [refusal(tab.save(question, f"Text {index}")) for index, tab in enumerate(tabs)]
    assert not any(refusals[:-1])
    assert "too many versions" in refusals[-1]
    assert draft.responses.get().conflicting_drafts.count() == most


@limit("Characters in a question")
def test_question(holds, write):
    holds(lambda size: write("x" * size))


@limit("Characters in a question's explanation")
def test_explanation(holds, write):
    holds(lambda size: write(explanation="x" * size))


@limit("Concepts in a question")
def test_concepts(holds, write):
    holds(lambda size: write(concepts=numbered("Idea", size)))


@limit("Characters in a concept")
def test_concept(holds, write):
    holds(lambda size: write(concepts=["x" * size]))


@limit("Other wordings of a concept")
def test_wordings(holds, write):
    holds(lambda size: write(**{"concept-0-other_wordings": "\n".join(numbered("Since", size))}))


@limit("Characters in a model answer")
def test_model_answer(holds, write):
    holds(lambda size: write(model_answer="x" * size))


@limit("Options in a choice question")
def test_options(holds, quiz, tutor):
    holds(lambda size: complaint(choices.write(tutor, quiz, "Which?", ["Yes*", *numbered("No", size - 1)])))


@limit("Characters in an option")
def test_option(holds, quiz, tutor):
    holds(lambda size: complaint(choices.write(tutor, quiz, "Which?", ["Yes*", "x" * size])))


@limit("Accepted answers in a short-answer question")
def test_accepted_answers(holds, quiz, tutor):
    def accepting(size):
        rows = {f"accepted-{place}-text": f"Word {place}" for place in range(size)}
        rows |= {f"accepted-{place}-percent": 100 for place in range(size)} | {"accepted-TOTAL_FORMS": size}
        return complaint(tutor.send(tutor.get("question-create", quiz, "short"), text="What?", **rows))

    holds(accepting)


@limit("Characters in a tutor's comment")
def test_comment(holds, salt, tutor):
    holds(lambda size: "" if (page := tutor.decide(salt, comment="x" * size)) and salt.mark else page.text)


@limit("Saved comments for a concept")
def test_saved_comments(most, salt, tutor):
    concept = salt.question.concepts.first()
    pages = [tutor.decide(salt, comment=each, keep_for=concept.pk) for each in numbered("Look again", most + 1)]
    assert (concept.comments.count(), f"already has {most} saved" in pages[-1].text) == (most, True)


@limit("Characters in the reason for an override")
def test_reason(holds, salt, tutor):
    holds(lambda size: "" if (page := tutor.decide(salt, override=5, reason="x" * size)) and salt.mark else page.text)


@limit("Characters in a regrade request")
def test_regrade(holds, quiz, learner, sit):
    attempt = sit(learner, PARTLY)

    def asking(size):
        page = learner.post("regrade-ask", attempt, attempt.responses.first(), reason="x" * size)
        return "" if quiz.regrades.exists() else page.text

    holds(asking)


@limit("Characters in an assessment's instructions")
def test_instructions(holds, quiz, tutor):
    holds(lambda size: complaint(tutor.change_settings(quiz, instructions="x" * size)))


@limit("Characters in a title")
def test_title(holds, quiz, tutor):
    holds(lambda size: complaint(tutor.change_settings(quiz, title="x" * size)))


@limit("Attempts that an assessment allows")
def test_attempts(holds, quiz, tutor):
    holds(lambda size: complaint(tutor.change_settings(quiz, attempts_allowed=size)))


@limit("Learning areas in a course")
def test_areas(holds, tutor):
    def creating(size):
        page = tutor.post("course-create", title="Maths", new_areas="\n".join(numbered("Area", size)))
        return page.text if page.path == url("course-create") else ""

    holds(creating)


@limit("People invited at a time")
def test_invitations(holds, course, tutor):
    def inviting(size):
        listed = "\n".join(f"learner{number}@example.org" for number in range(size))
        page = tutor.post("people", course, people=listed, role="learner")
        return "" if Invitation.objects.count() == size else page.text

    holds(inviting)


@limit("People who join a course by its class link in a day")
def test_class_link(most, course, wait):
    link, numbers = course.invitations.create(role="learner"), count()

    def joins():
        account = {"name": "Nia", "email": f"nia{next(numbers)}@example.org", "password": "tide-pool-lantern"}
        return Visitor().post("join", link.token, **account).path == course.get_absolute_url()

    users = User.objects.bulk_create(User(username=each) for each in range(most - 1))
    Membership.objects.bulk_create(Membership(course=course, role="learner", user=user) for user in users)
    assert [joins(), joins()] == [True, False]
    wait(24 * 60)
    assert joins()


@limit("Failed sign-ins to one account from one address, before a pause of 15 minutes")
def test_sign_ins(most, learner, stranger):
    statuses = [stranger.post("login", username=learner.user.email, password="guess").status for _ in range(most)]
    assert statuses == [200] * (most - 1) + [429]
    assert stranger.post("login", username=learner.user.email, password="tide-pool-lantern").status == 429


@limit("Password reset e-mails to one account in a minute")
def test_resets(most, learner, stranger, work, mailoutbox):
    for _ in range(most + 1):
        stranger.post("password_reset", email=learner.user.email)
    work()
    assert len(mailoutbox) == most


def statuses_at_and_past(most, learner, quiz, body):
    path, kind = url("draft", learner.start(quiz)), "application/x-www-form-urlencoded"
    return [learner.client.post(path, body(size), kind).status_code for size in (most, most + 1)]


@limit("Fields in a form, where each tick is one")
def test_fields(most, quiz, learner):
    assert statuses_at_and_past(most, learner, quiz, lambda size: "&".join(["tick=A"] * size)) == [200, 400]


@limit("Bytes in a form, besides its files")
def test_form(most, quiz, learner):
    assert statuses_at_and_past(most, learner, quiz, lambda size: "text=".ljust(size, "x")) == [200, 400]


@limit("API tokens for one person")
def test_tokens(most, tutor):
    for name in numbered("Program", most - 1):
        tokens.issue(tutor.user, name)
    assert "Copy the token" in tutor.post("tokens", name="The last").text
    assert f"You can have {most} tokens" in tutor.post("tokens", name="One more").text


@pytest.fixture
def last_two(most, monkeypatch):
    """Call it for the statuses of a minute's last request and the next. The clock stands still meanwhile."""
    monkeypatch.setattr(SimpleRateThrottle, "timer", lambda self: 0)

    def statuses(client, path, throttle, user):
        earlier = SimpleNamespace(user=user, META={"REMOTE_ADDR": "127.0.0.1"}, headers={})
        assert all(throttle().allow_request(earlier, None) for _ in range(most - 1))
        return [client.head(path).status_code for _ in range(2)]

    return statuses


@limit("API requests by one person in a minute")
def test_api_rate(last_two, tutor, program):
    assert last_two(program.client, url("api:courses"), UserRateThrottle, tutor.user) == [200, 429]


@limit("Requests for the API's schema from one address in a minute")
def test_schema_rate(last_two, course, stranger):
    assert last_two(stranger.client, url("api:schema"), AnonRateThrottle, None) == [200, 429]


@limit("Bytes in an API request")
def test_api_body(most, program):
    bodies = [json.dumps({"title": "Maths"}).ljust(size) for size in (most, most + 1)]
    replies = [program.client.post(url("api:courses"), body, "application/json") for body in bodies]
    assert [reply.status_code for reply in replies] == [201, 400]


@limit("Answers in a test that is posted to the API")
def test_posted_answers(holds, quiz, program):
    def posting(size):
        body = {"code": "a", "answers": [{"question": number + 1, "text": "x"} for number in range(size)]}
        return refusal(program.client.post(url("api:attempts", quiz), body, "application/json"))

    holds(posting, is_large=True)


@limit("Webhooks in a course")
def test_webhooks(most, course, tutor, receiver):
    pages = [tutor.post("webhooks", course, url=f"{receiver.url}?{number}") for number in range(most + 1)]
    assert (course.webhooks.count(), f"at most {most} webhooks" in pages[-1].text) == (most, True)
