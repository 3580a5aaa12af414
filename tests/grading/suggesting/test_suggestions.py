import pytest

from grading.suggesting import precedents, suggestions
from tests.crowd import hand_in
from tests.quiz import PARTLY, SALT, SALT_CONCEPTS
from tests.visitor import concept_ids
from tutormark.courses.models import Response


@pytest.fixture
def twin(quiz, salt, classmate, work):
    """The same answer as `salt` but for its spacing."""
    attempt = classmate.answer(quiz, f" {salt.text} ")
    work()
    return attempt.responses.get(question=salt.question)


def test_a_decision_teaches_at_once_and_decides_nothing_else(salt, twin, tutor):
    assert tutor.ticks(twin) == [1]
    tutor.decide(salt, [2])
    assert tutor.ticks(twin) == [2]
    assert Response.objects.get(pk=twin.pk).mark is None


def test_undoing_a_decision_removes_its_effect(salt, twin, tutor):
    for ticks in ([2], [1, 2]):
        tutor.decide(salt, ticks)
    tutor.undo(salt)
    assert tutor.ticks(twin) == [2]


def test_undoing_the_only_decision_leaves_the_engines_suggestion(salt, twin, tutor):
    tutor.decide(salt, [2])
    tutor.undo(salt)
    assert tutor.ticks(twin) == [1]


def test_an_old_decision_on_the_same_text_is_not_forgotten(quiz, salt, twin, tutor, enrol, monkeypatch):
    monkeypatch.setattr(precedents, "RECENT", 1)
    tutor.decide(salt, [2])
    tutor.decide(enrol("Pia").answer(quiz, "Something else").responses.get(question=salt.question), [1])
    assert tutor.ticks(twin) == [2]


def test_a_common_text_follows_its_latest_decisions_and_crowds_out_no_other(quiz, tutor, work, monkeypatch):
    monkeypatch.setattr(precedents, "RECENT", 1)
    monkeypatch.setattr(precedents, "SAME", 1)
    rare, *common, rare_again, common_again = hand_in(quiz, work, "Rare.", *["Common."] * 3, "Rare.", "Common.")
    for answer, ticks in zip([rare, *common], [[1], [2], [2], [1]], strict=True):
        tutor.decide(answer, ticks)
    found = suggestions.suggest_each([rare_again, common_again], concept_ids(rare.question)[0])
    assert [each.probability for each in found.values()] == [1, 1]


def test_nothing_learned_crosses_courses(salt, tutor, outsider, enrol, work):
    tutor.decide(salt, [2])
    course = outsider.member.course
    copy = course.assessments.create(title="Quiz", is_open=True)
    outsider.write_question(copy, SALT, SALT_CONCEPTS)
    response = enrol("Pia", course=course).answer(copy, PARTLY[0]).responses.get()
    work()
    assert outsider.ticks(response) == [1]
