import pytest

from tests.quiz import PARTLY, PERFECT, WRONG
from tutormark.courses.models import Attempt, Response

NIA = {"name": "Nia Okafor", "email": "Nia@example.org"}


def test_a_posted_test_comes_back_as_suggestions_and_then_as_a_result(
    program, quiz, webhook, receiver, work, mailoutbox
):
    posted = program.hand_in(quiz, "t-1", *PARTLY, learner=NIA)
    work()
    [premarked] = receiver.messages(webhook, "attempt.premarked")
    assert premarked == program.get("attempt", posted["id"])
    assert (premarked["code"], premarked["state"]) == ("t-1", "marking")
    salt = premarked["answers"][0]
    assert (salt["mark"], salt["suggestion"]["is_suggestion"], salt["suggestion"]["suggested_score"]) == (
        None,
        True,
        66.67,
    )
    assert [salt["text"][start:end] for start, end in salt["suggestion"]["concepts"][0]["evidence"]] == ["evaporates"]
    assert program.post("release", quiz) == {"released": 0}

    for answer in premarked["answers"]:
        program.confirm(answer, comment="Bien ☺")
    work()
    assert receiver.messages(webhook, "result.released") == mailoutbox == []
    assert [program.post("release", quiz)["released"] for _ in range(2)] == [1, 0]
    work()
    [result] = receiver.messages(webhook, "result.released")
    assert result == program.get("result", posted["id"])
    assert (result["code"], result["total"], result["passed"]) == ("t-1", 54.17, False)
    assert [(each["score"], each["comment"]) for each in result["answers"]] == [(66.67, "Bien ☺"), (50, "Bien ☺")]
    assert [letter.to for letter in mailoutbox] == [["nia@example.org"]]


def test_posting_again_is_harmless_and_other_content_is_refused(program, quiz, webhook, receiver, work):
    first = program.hand_in(quiz, "t-1", *PARTLY, learner=NIA)
    work()
    assert program.hand_in(quiz, "t-1", *PARTLY, learner=NIA) == first
    assert "other answers" in program.hand_in(quiz, "t-1", *PERFECT, learner=NIA, status=409)["detail"]
    program.hand_in(quiz, "t-1", *PARTLY, status=409)
    work()
    assert len(receiver.requests) == Attempt.objects.count() == 1
    assert [program.get("attempts", quiz, code=code)["count"] for code in ("t-1", "t-2")] == [1, 0]


def test_text_is_kept_exactly_and_an_address_finds_its_learner(program, quiz, learner):
    program.hand_in(quiz, "t-1", " It\r\nevaporates. ", learner={"email": "LENA@example.org"})
    assert [each.text for each in learner.member.attempts.get().responses.order_by("question")] == [
        " It\r\nevaporates. ",
        "",
    ]


def test_a_test_that_needs_no_model_is_announced_too(program, quiz, webhook, receiver, work):
    program.hand_in(quiz, "blank")
    work()
    [premarked] = receiver.messages(webhook, "attempt.premarked")
    assert [(each["mark"], each["suggestion"]["suggested_score"]) for each in premarked["answers"]] == [(None, 0)] * 2


def test_a_burst_is_announced_once_each(program, quiz, webhook, receiver, work):
    codes = [f"t-{number:02}" for number in range(30)]
    for code in codes:
        program.hand_in(quiz, code, *WRONG)
    work()
    assert sorted(each["code"] for each in receiver.messages(webhook, "attempt.premarked")) == codes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answers": [{"question": 999, "text": "?"}]}, "answers: This assessment has no question with the id 999."),
        ({"answers": [{"question": 1, "text": "a"}] * 2}, "answers: Two answers are to the same question."),
        ({"answers": [{"question": 1, "answer": "a"}]}, "answers.0.answer: There is no such field."),
        (
            {"answers": [{"question": 1, "text": "a" * 20_001}]},
            "answers.0.text: Ensure this field has no more than 20000",
        ),
        ({"learner": {"email": "nia"}}, "learner.email: Enter a valid email address."),
        ({"learner": {}}, "learner: Give an id, a name or an e-mail address."),
    ],
)
def test_a_bad_test_is_refused_with_its_cause(program, quiz, change, message):
    reply = program.post("attempts", quiz, status=400, **{"code": "t-1", "answers": []} | change)
    assert reply["detail"].startswith(message)
    assert not Attempt.objects.exists()
    assert not Response.objects.exists()


def test_a_result_from_the_site_is_announced_to_its_own_course_only(sit, learner, outsider, webhook, receiver, work):
    outsider.post("webhooks", outsider.member.course, url=receiver.url)
    sit(learner, PERFECT)
    work()
    assert len(receiver.requests) == 1
    assert [(each["code"], each["total"]) for each in receiver.messages(webhook, "result.released")] == [(None, 100)]
