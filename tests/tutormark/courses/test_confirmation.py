from tests.quiz import PARTLY, PERFECT
from tutormark.courses.models import Assessment, Attempt


def get_pass_mark():
    return Assessment.objects.get().pass_mark


def test_confirmation_with_changed_form_shows_new_preview(quiz, tutor, learner, classmate, sit):
    sit(learner, PARTLY)
    preview = tutor.send(tutor.get("assessment-edit", quiz), pass_mark=50)
    second_preview = tutor.send(preview, pass_mark=40, confirmed=preview.confirmation)
    assert "Nothing is saved yet" in second_preview.text
    assert get_pass_mark() == 60
    tutor.send(second_preview, confirmed=second_preview.confirmation)
    assert get_pass_mark() == 40


def test_confirmation_with_larger_effect_shows_new_preview(quiz, tutor, learner, classmate, sit):
    sit(learner, PARTLY)
    preview = tutor.send(tutor.get("assessment-edit", quiz), pass_mark=50)
    sit(classmate, PARTLY)
    assert "2 will cross the pass mark" in tutor.send(preview, confirmed=preview.confirmation).text
    assert get_pass_mark() == 60


def test_api_confirmation_covers_only_previewed_edit(quiz, program, learner, sit):
    sit(learner, PARTLY)
    query = {"confirmation": program.patch("assessment", quiz, status=409, pass_mark=50)["confirmation"]}
    program.patch("assessment", quiz, status=409, query=query, pass_mark=40)
    assert program.patch("assessment", quiz, query=query, pass_mark=50)["pass_mark"] == 50


def test_release_leaves_results_marked_after_preview(quiz, tutor, colleague, learner, classmate, work):
    shown, remarked = learner.answer(quiz, *PERFECT), classmate.answer(quiz, *PERFECT)
    work()
    tutor.confirm_all(shown)
    tutor.confirm_all(remarked)
    preview = tutor.get("release", quiz)
    colleague.decide(remarked.responses.first(), ticks=[])
    assert "1 result was marked after you opened that page" in tutor.send(preview).text
    assert list(Attempt.objects.values_list("state", flat=True)) == ["released", "ready"]


def test_release_after_scoring_changed_is_refused(quiz, attempt, tutor, colleague):
    tutor.confirm_all(attempt)
    preview = tutor.get("release", quiz)
    colleague.change_settings(quiz, pass_mark=50)
    page = tutor.send(preview)
    assert "edited after you opened this page" in page.text
    assert Attempt.objects.get().state == "ready"
    tutor.send(page)
    assert Attempt.objects.get().release.passed
