import pytest

from tests.answer_tab import AnswerTab
from tests.quiz import WRONG
from tutormark.courses import answering
from tutormark.courses.models import Assessment, Attempt


@pytest.fixture
def tab(quiz, learner):
    tab = AnswerTab(learner, learner.start(quiz))
    tab.save(quiz.questions.first(), "It evaporates.")
    return tab


def get_stored(attempt):
    return Attempt.objects.get(pk=attempt.pk).state, sorted(attempt.responses.values_list("text", flat=True))


def test_close_with_draft_lists_writer_without_text(quiz, tutor, tab):
    assert "1 learner is writing" in tutor.get("assessment", quiz).text
    page = tutor.post("assessment-close", quiz)
    assert "Lena Roth 1" in page.text
    assert "It evaporates." not in page.html
    assert Assessment.objects.get().is_open


def test_close_and_collect_submits_every_draft_once(quiz, tutor, tab, classmate, monkeypatch):
    monkeypatch.setattr(answering, "COLLECTION_BATCH_SIZE", 1)
    empty_draft = classmate.start(quiz)
    assert "2 drafts collected" in tutor.post("assessment-close", quiz, drafts="collect").text
    assert "0 drafts collected" in tutor.post("assessment-close", quiz, drafts="collect").text
    assert get_stored(tab.attempt) == ("marking", ["", "It evaporates."])
    assert get_stored(empty_draft) == ("marking", ["", ""])
    assert "Collected by Tess Ward" in tutor.get("attempt", tab.attempt).text


def test_close_and_keep_refuses_saves_and_shows_draft_to_collect(course, quiz, tutor, classmate, tab):
    page = tutor.post("assessment-close", quiz, drafts="keep")
    assert "1 draft was not submitted" in page.text
    assert tutor.gradebook(course)["Lena Roth"] == ["", "Not submitted", "0"]
    assert "is closed" in tab.save(quiz.questions.first(), "Written too late").json()["refusal"]
    assert "Written too late" in tab.submit().text
    assert get_stored(tab.attempt) == ("draft", ["It evaporates."])
    classmate.post("start", quiz)
    assert not classmate.member.attempts.exists()

    tutor.post("assessment-open", quiz)
    tab.submit()
    assert get_stored(tab.attempt) == ("marking", ["", "Written too late"])


def test_collect_with_unresolved_conflict_shows_tutor_both_versions(quiz, tutor, learner):
    draft = learner.start(quiz)
    laptop, phone = AnswerTab(learner, draft), AnswerTab(learner, draft)
    phone.save(quiz.questions.first(), "From the phone")
    laptop.save(quiz.questions.first(), "From the laptop")
    tutor.post("assessment-close", quiz, drafts="collect")
    page = tutor.get("attempt", draft).text
    assert "From the phone" in page
    assert "From the laptop" in page


def test_collect_skips_learner_with_no_attempt_left(quiz, tutor, learner, sit):
    sit(learner, WRONG)
    draft = learner.start(quiz)
    tutor.change_settings(quiz, attempts_allowed=1)
    tutor.post("assessment-close", quiz, drafts="collect")
    assert get_stored(draft)[0] == "draft"
    assert "has no attempt left" in tutor.get("assessment-close", quiz).text


def test_api_collect_needs_closed_assessment(quiz, program, tab):
    assert [row["learner"]["name"] for row in program.get("drafts", quiz)["results"]] == ["Lena Roth"]
    program.post("collect", quiz, status=409)
    program.patch("assessment", quiz, is_open=False)
    assert program.post("collect", quiz) == {"collected": 1}
    assert get_stored(tab.attempt) == ("marking", ["", "It evaporates."])


def test_delete_assessment_with_only_empty_drafts_succeeds(quiz, tutor, learner, classmate, tab):
    classmate.start(quiz)
    assert "can't be deleted" in tutor.post("assessment-delete", quiz).text
    tab.save(quiz.questions.first(), "")
    tutor.post("assessment-delete", quiz)
    assert not Assessment.objects.exists()


def test_archive_course_closes_assessments_and_keeps_results(course, quiz, tutor, learner, classmate, sit):
    attempt = sit(learner, WRONG)
    classmate.start(quiz)
    assert "Learners are writing “Quiz”" in tutor.post("course-archive", course).text
    classmate.answer(quiz, *WRONG)
    tutor.post("course-archive", course)
    assert not Assessment.objects.get().is_open
    home = tutor.get("home").text
    assert "Archived courses Science" in home
    assert "to review" not in home
    assert "0% Fail" in learner.get("result", attempt).text
    assert "is archived" in tutor.post("assessment-open", quiz).text
    tutor.post("course-restore", course)
    assert "to review" in tutor.get("home").text
