import pytest

from tests import choices
from tests.answer_tab import AnswerTab
from tutormark.courses import drafts
from tutormark.courses.models import ConflictingDraft
from tutormark.versioning import compute_version


@pytest.fixture
def draft(quiz, learner):
    return learner.start(quiz)


@pytest.fixture
def laptop(learner, draft):
    return AnswerTab(learner, draft)


@pytest.fixture
def phone(learner, draft):
    return AnswerTab(learner, draft)


@pytest.fixture
def question(quiz):
    return quiz.questions.first()


def get_stored(attempt):
    attempt.refresh_from_db()
    return attempt.state, list(attempt.responses.order_by("question__number").values_list("text", flat=True))


def test_submit_from_stale_tab_merges_question_by_question(quiz, draft, laptop, phone):
    first, second = quiz.questions.all()
    phone.save(first, "From the phone")
    laptop.submit(**{f"answer_{second.pk}": "From the laptop"})
    assert get_stored(draft) == ("marking", ["From the phone", "From the laptop"])


def test_autosave_after_other_device_saved_fetches_its_text(quiz, laptop, phone):
    first, second = quiz.questions.all()
    phone.save(first, "From the phone")
    laptop.save(second, "From the laptop")
    assert laptop.get_text(first) == "From the phone"
    assert "choice_html" not in laptop.save(first, "From the phone, continued").text


def test_autosave_of_answer_changed_elsewhere_keeps_and_shows_both(learner, draft, question, laptop, phone):
    phone.save(question, "From the phone")
    assert (
        "From the phone"
        in laptop.save(question, "From the laptop").json()["answers"][f"answer_{question.pk}"]["choice_html"]
    )
    laptop.save(question, "From the laptop, continued")
    assert laptop.get_text(question) == "From the laptop, continued"
    assert get_stored(draft) == ("draft", ["From the phone"])
    page = learner.get("answer", draft)
    assert "From the phone" in page.text
    assert page.text.count("From the laptop") == page.text.count("From the laptop, continued") == 1


def test_submit_with_conflict_is_refused_and_shows_both(draft, question, laptop, phone):
    phone.save(question, "From the phone")
    page = laptop.submit(**{f"answer_{question.pk}": "From the laptop"})
    assert all(text in page.text for text in ["Not submitted yet", "From the phone", "From the laptop"])
    assert "Not submitted yet" in phone.submit().text
    assert get_stored(draft)[0] == "draft"


@pytest.mark.parametrize(
    ("choice", "expected"), [("keep", "Laptop"), ("both", "Laptop\n\nPhone"), (compute_version("Phone"), "Phone")]
)
def test_resolution_stores_chosen_text_and_allows_submit(learner, draft, question, laptop, phone, choice, expected):
    phone.save(question, "Phone")
    laptop.save(question, "Laptop")
    laptop.submit(resolve=f"{question.pk} {choice}", **{f"seen_{question.pk}": compute_version("Phone")})
    assert not ConflictingDraft.objects.exists()
    AnswerTab(learner, draft).submit()
    assert get_stored(draft) == ("marking", [expected, ""])


def test_resolution_after_another_save_discards_nothing_unseen(learner, draft, question, laptop, phone):
    phone.save(question, "Phone")
    laptop.save(question, "Laptop")
    phone.save(question, "Phone, continued")
    page = laptop.submit(resolve=f"{question.pk} keep", **{f"seen_{question.pk}": compute_version("Phone")})
    assert "Phone, continued" in page.text
    assert "Laptop" in page.text


def test_late_autosave_does_not_replace_newer_one(draft, question, laptop):
    late_body = laptop.build_save(question, "Old")
    laptop.save(question, "New")
    laptop.send_save(late_body)
    assert get_stored(draft) == ("draft", ["New"])
    assert not ConflictingDraft.objects.exists()


def test_autosave_after_lost_reply_is_no_conflict(draft, question, laptop):
    laptop.send_save(laptop.build_save(question, "First"))
    laptop.save(question, "First and second")
    assert get_stored(draft) == ("draft", ["First and second"])
    assert not ConflictingDraft.objects.exists()


def test_choice_changed_on_two_devices_shows_other_option_in_words(course, tutor, learner):
    assessment = course.assessments.create(title="Choices", is_open=True)
    choices.write(tutor, assessment, "Which separates salt?", ["Sieve", "Still*"])
    attempt, question = learner.start(assessment), assessment.questions.get()
    laptop, phone = AnswerTab(learner, attempt), AnswerTab(learner, attempt)
    phone.save(question, "B")
    choice_html = laptop.save(question, "A").json()["answers"][f"answer_{question.pk}"]["choice_html"]
    assert "Still" in choice_html
    assert "Keep both" not in choice_html


def test_submit_after_other_device_submitted_shows_unsaved_text(draft, question, laptop, phone):
    phone.submit(**{f"answer_{question.pk}": "From the phone"})
    page = laptop.submit(**{f"answer_{question.pk}": "From the laptop"})
    assert page.status == 409
    assert "From the laptop" in page.text
    assert get_stored(draft) == ("marking", ["From the phone", ""])


def test_conflicting_drafts_past_limit_are_refused(learner, draft, question, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_CONFLICTING_DRAFTS", 2)
    tabs = [AnswerTab(learner, draft) for _ in range(4)]
    assert [tab.save(question, f"Text {index}").status_code for index, tab in enumerate(tabs)] == [200, 200, 200, 409]
    assert list(ConflictingDraft.objects.values_list("text", flat=True).order_by("pk")) == ["Text 1", "Text 2"]


@pytest.mark.parametrize("choice", ["both", compute_version("Phone")])
def test_resolution_sent_twice_keeps_chosen_text(draft, question, laptop, phone, choice):
    phone.save(question, "Phone")
    laptop.save(question, "Laptop")
    for _ in range(2):
        laptop.submit(resolve=f"{question.pk} {choice}", **{f"seen_{question.pk}": compute_version("Phone")})
    assert "Phone" in draft.responses.get(question=question).text


def test_submit_with_conflict_on_dropped_question_succeeds_and_keeps_both(
    tutor, learner, draft, question, laptop, phone
):
    phone.save(question, "From the phone")
    laptop.save(question, "From the laptop")
    tutor.send(tutor.get("question-edit", question), is_dropped="on", confirmed="")
    assert "Your answers are submitted" in AnswerTab(learner, draft).submit().text
    page = tutor.get("attempt", draft)
    assert all(text in page.text for text in ["From the phone", "From the laptop"])
