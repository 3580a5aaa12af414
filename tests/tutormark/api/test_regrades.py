import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.quiz import PARTLY


@pytest.fixture
def ask(sit):
    def about_the_first_answer(learner):
        attempt = sit(learner, PARTLY)
        learner.post("regrade-ask", attempt, attempt.responses.get(question__number=1), reason="I said that.")

    return about_the_first_answer


@pytest.fixture
def asked(program, quiz, learner, ask):
    ask(learner)
    [listed] = program.get("regrades", quiz, state="waiting")["results"]
    return program.get("regrade", listed["id"])


def reply(program, asked, **body):
    return program.post("regrade-reply", asked["id"], **{"text": "You did.", "seen_mark": asked["mark"]["id"]} | body)


def test_a_reply_ticks_again_releases_and_tells_the_learner_once(program, quiz, asked, learner, work, mailoutbox):
    assert (asked["learner"]["name"], asked["reason"], asked["reply"]) == ("Lena Roth", "I said that.", None)
    for _ in range(2):
        replied = reply(program, asked, present=[each["id"] for each in asked["concepts"]])
    assert (replied["mark"]["score"], replied["reply"]["mark"]["score"]) == (66.67, 100)
    assert program.get("result", asked["answer"]["attempt"])["answers"][0]["score"] == 100
    assert "You did." in learner.get("result", asked["answer"]["attempt"]).text
    work()
    assert sum("You did." in letter.body for letter in mailoutbox) == 1
    assert [program.get("regrades", quiz, state=state)["count"] for state in ("waiting", "replied")] == [0, 1]
    reply(program, asked, text="On second thoughts", status=409)


@pytest.mark.parametrize(("change", "score"), [({}, 66.67), ({"present": []}, 0), ({"score": 80}, 80)])
def test_a_reply_changes_only_what_it_names(program, asked, change, score):
    assert reply(program, asked, **change)["answer"]["mark"]["score"] == score


def test_a_wrong_or_stale_reply_is_not_stored(program, quiz, tutor, asked):
    for wrong in ({"present": [10**6]}, {"score": 101}, {"text": " "}, {"scroe": 1}):
        reply(program, asked, status=400, **wrong)
    tutor.decide(quiz.regrades.get().mark.response, ticks=[])
    reply(program, asked, status=409)
    assert program.get("regrade", asked["id"])["reply"] is None


def test_a_longer_list_takes_no_more_queries(program, quiz, asked, classmate, ask):
    with CaptureQueriesContext(connection) as queries:
        program.get("regrades", quiz)
    before = len(queries)
    ask(classmate)
    reply(program, asked, score=80)
    with CaptureQueriesContext(connection) as queries:
        assert program.get("regrades", quiz)["count"] == 2
    assert len(queries) == before
