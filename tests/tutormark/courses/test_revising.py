from decimal import Decimal

from tests.quiz import PARTLY
from tutormark.courses.models import Change, Mark


def logged():
    return list(Change.objects.values_list("subject", "before", "after", "by"))


def test_a_new_pass_mark_is_previewed_before_it_is_saved(quiz, tutor, learner, sit):
    sit(learner, PARTLY)
    preview = tutor.send(tutor.get("assessment-edit", quiz), pass_mark=50)
    assert "1 will cross the pass mark" in preview.text
    quiz.refresh_from_db()
    assert (quiz.pass_mark, logged()) == (60, [])
    tutor.send(preview, confirmed="")
    assert logged() == [("Pass mark", "60", "50", tutor.user.pk)]


def test_the_learner_sees_a_new_pass_mark_after_the_next_release(quiz, tutor, learner, sit):
    attempt = sit(learner, PARTLY)
    tutor.change_settings(quiz, pass_mark=50)
    assert "54.17% Fail" in learner.get("result", attempt).text
    tutor.post("release", quiz)
    assert "54.17% Pass" in learner.get("result", attempt).text


def test_a_questions_marks_change_the_total(quiz, tutor, learner, sit):
    attempt = sit(learner, PARTLY)
    tutor.send(tutor.get("question-edit", quiz.questions.last()), marks=1, confirmed="")
    tutor.post("release", quiz)
    attempt.refresh_from_db()
    assert attempt.release.total == Decimal("58.33")
    assert logged() == [("Question 2: marks", "3", "1", tutor.user.pk)]


def test_a_dropped_question_needs_no_marking_until_it_counts_again(quiz, attempt, salt, fire, tutor, learner):
    tutor.decide(salt)
    tutor.send(tutor.get("question-edit", fire.question), is_dropped="on", confirmed="")
    assert "to review" not in tutor.get("home").text
    assert "Some fuel" not in tutor.get("review-queue", salt.question).text
    tutor.post("release", quiz)
    assert "66.67% Pass" in learner.get("result", attempt).text

    tutor.send(tutor.get("question-edit", fire.question), is_dropped="", confirmed="")
    assert "0 results released" in tutor.post("release", quiz).text
    assert "66.67% Pass" in learner.get("result", attempt).text
    tutor.decide(fire)
    tutor.post("release", quiz)
    assert "54.17% Fail" in learner.get("result", attempt).text


def test_a_preview_stores_no_rubric_and_no_mark(salt, tutor):
    tutor.decide(salt)
    assert "will get another score" in tutor.edit_concept(salt.question, 1, weight=1, confirmed=False).text
    assert salt.question.rubrics.count() == Mark.objects.count() == 1


def test_saving_untouched_forms_changes_nothing(quiz, tutor, learner, sit):
    attempt = sit(learner, PARTLY)
    tutor.change_settings(quiz)
    for question in quiz.questions.all():
        assert tutor.send(tutor.get("question-edit", question)).path == quiz.get_absolute_url()
        assert question.rubrics.count() == 1
    attempt.refresh_from_db()
    assert (attempt.state, logged()) == ("released", [])


def test_a_question_added_later_does_not_count_against_earlier_attempts(quiz, attempt, tutor):
    tutor.write_question(quiz, "Why does ice float?", {"It is less dense": 1}, confirmed="")
    tutor.confirm_all(attempt)
    assert quiz.questions.count() == 3
    assert "54.17%" in tutor.get("release", quiz).text


def test_a_result_that_comes_to_equal_the_pass_mark_is_released_again_as_a_pass(quiz, tutor, learner, sit):
    attempt = sit(learner, PARTLY)
    tutor.change_settings(quiz, pass_mark="54.17")
    tutor.post("release", quiz)
    assert "54.17% Pass" in learner.get("result", attempt).text
