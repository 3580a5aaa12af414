import pytest

from shortanswer import marking, matching
from shortanswer.models import AnswerList
from tests import banks

WARNING = "1 answer differs from one on the list"


@pytest.fixture
def response(course, tutor, learner, work, monkeypatch):
    """A right answer with a curly apostrophe, scored 0 and stored as version 0.1.0 did."""
    assessment = banks.import_bank(tutor, course, work, "Which law? {=Boyle's law#Well done}")
    with monkeypatch.context() as patch:
        patch.setattr(marking, "first_match", matching.find_literal_match)
        attempt = banks.sit(learner, assessment, "Boyle’s law")
    AnswerList._base_manager.update(is_normalized=False)
    tutor.post("release", assessment)
    return attempt.responses.get()


def get_scores(response):
    return [mark.score for mark in response.marks.order_by("pk")]


def test_outdated_mark_before_confirmation_is_reported_and_unchanged(response, tutor, learner, classmate):
    assessment = response.question.assessment
    assert get_scores(classmate.answer(assessment, "Boyle’s  law").responses.get()) == [1]
    assert WARNING in tutor.get("assessment", assessment).text
    assert "1 decided answer will get another score" in tutor.send(tutor.get("question-edit", response.question)).text
    assert get_scores(response) == [0]
    assert "Well done" not in learner.get("result", response.attempt).text


def test_outdated_mark_after_confirmation_is_rescored(response, tutor):
    preview = tutor.send(tutor.get("question-edit", response.question))
    assert WARNING not in tutor.send(preview, confirmed="").text
    assert get_scores(response) == [0, 1]
    response.refresh_from_db()
    assert response.text == "Boyle’s law"
