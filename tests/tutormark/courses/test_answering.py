import pytest

from tests.quiz import FIRE_CONCEPTS, MODEL_ANSWER, PARTLY, PERFECT, SALT, SALT_CONCEPTS, WRONG
from tests.visitor import answer_fields
from tutormark.courses import access, answering
from tutormark.courses.models import Attempt
from tutormark.jobs.models import Job


def texts(attempt):
    return list(attempt.responses.order_by("question__number").values_list("text", flat=True))


def state(attempt):
    return Attempt.objects.get(pk=attempt.pk).state


def test_a_draft_comes_back_as_typed(quiz, learner):
    draft = learner.start(quiz)
    fields = answer_fields(quiz, "\n  First <b>thoughts</b> \n", "Second")
    learner.post("draft", draft, **fields)
    shown = learner.get("answer", draft).fields
    assert {field: shown[field][0] for field in fields} == fields
    assert state(draft) == "draft"


def test_saving_one_answer_leaves_the_other(quiz, learner):
    draft = learner.start(quiz)
    learner.post("draft", draft, **answer_fields(quiz, "one", "two"))
    learner.post("draft", draft, **answer_fields(quiz, "three"))
    assert texts(draft) == ["three", "two"]


def test_the_answer_page_holds_no_key(quiz, learner):
    page = learner.get("answer", learner.start(quiz))
    assert SALT in page.text
    assert not [secret for secret in [*SALT_CONCEPTS, *FIRE_CONCEPTS, MODEL_ANSWER] if secret in page.html]


def test_starting_twice_gives_the_same_draft(quiz, learner):
    assert learner.start(quiz) == learner.start(quiz)


def test_submitting_twice_makes_one_attempt_with_the_first_text(quiz, learner):
    attempt = learner.answer(quiz, *PARTLY)
    learner.post("answer", attempt, **answer_fields(quiz, *PERFECT))
    assert learner.post("draft", attempt, **answer_fields(quiz, *PERFECT)).status == 409
    assert Attempt.objects.count() == Job.objects.count() == 1
    assert texts(attempt) == list(PARTLY)


def test_a_double_click_that_loses_the_race_still_leaves_the_form(course, quiz, learner, monkeypatch):
    draft = learner.start(quiz)
    answering.submit(draft)
    loads = iter([draft])
    monkeypatch.setattr(access, "own_attempt", lambda user, pk, related: next(loads, Attempt.objects.get(pk=pk)))
    assert learner.post("answer", draft, **answer_fields(quiz, "", "")).path == course.get_absolute_url()
    assert texts(draft) == ["", ""]


def test_a_second_submit_that_passed_the_pages_check_changes_nothing(quiz, tutor, learner):
    draft = learner.start(quiz)
    answering.submit(draft)
    tutor.confirm_all(draft)
    tutor.post("assessment-close", quiz)
    answering.submit(Attempt.objects.get(pk=draft.pk))
    assert state(draft) == "ready"


@pytest.mark.parametrize("page", ["draft", "answer"])
def test_an_overlong_answer_is_refused_and_the_draft_stays(quiz, learner, page):
    draft = learner.start(quiz)
    learner.post("draft", draft, **answer_fields(quiz, "Kept"))
    refusal = learner.post(page, draft, **answer_fields(quiz, "x" * 20_001, "Also saved"))
    assert "20,000" in refusal.html
    assert texts(draft) == ["Kept", "Also saved"]
    assert state(draft) == "draft"


def test_the_limit_counts_a_line_break_and_an_emoji_once(quiz, learner):
    attempt = learner.answer(quiz, "🧂\r\n" * 10_000)
    assert state(attempt) == "marking"
    assert texts(attempt) == ["🧂\n" * 10_000, ""]


def test_an_unopened_assessment_is_not_listed(course, learner):
    course.assessments.create(title="Surprise test")
    assert "Surprise test" not in learner.get("course", course).html


def test_the_next_attempt_waits_for_the_release(quiz, attempt, tutor, learner):
    tutor.confirm_all(attempt)
    learner.post("start", quiz)
    assert learner.member.attempts.count() == 1
    tutor.post("release", quiz)
    assert learner.start(quiz) != attempt


def test_attempts_run_out(quiz, learner, sit):
    sit(learner, WRONG)
    sit(learner, PARTLY)
    assert "used all your attempts" in learner.post("start", quiz).text
    assert learner.member.attempts.count() == 2


def test_a_draft_cannot_be_submitted_once_the_key_is_shown(quiz, tutor, learner, sit):
    first = sit(learner, WRONG)
    draft = learner.start(quiz)
    tutor.change_settings(quiz, attempts_allowed=1)
    assert MODEL_ANSWER in learner.get("result", first).text
    assert "used all your attempts" in learner.post("answer", draft, **answer_fields(quiz, *PERFECT)).text
    assert state(draft) == "draft"
