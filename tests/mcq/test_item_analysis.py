from tests import choices
from tests.quiz import PARTLY


def test_an_empty_page_says_what_it_waits_for(check, single, expert):
    assert "Nothing to analyse yet" in expert.get("item-analysis", check).text


def test_a_small_class_gets_its_figures_and_no_flags(course, tutor, work):
    page = tutor.get("item-analysis", choices.import_exam(tutor, course, work, scheme="coverage"))
    for words in ["1.633 of 3", "alpha) 0.822", "Difficulty 0.667 Discrimination 0.548", "Too few learners: nothing"]:
        assert words in page.text
    assert "alert-warning" not in page.html


def test_only_first_attempts_count(check, single, tutor, learner):
    learner.answer(check, "A")
    learner.answer(check, "B")
    assert "Difficulty 0.000" in tutor.get("item-analysis", check).text


def test_open_questions_are_analysed_too_once_they_are_decided(quiz, tutor, learner, work):
    choices.write(tutor, quiz, "Which?", ["Sieve", "Still*"])
    attempt = learner.answer(quiz, *PARTLY, "B")
    work()
    assert "Nothing to analyse yet" in tutor.get("item-analysis", quiz).text
    tutor.confirm_all(attempt)
    assert "3.167 of 5" in tutor.get("item-analysis", quiz).text
