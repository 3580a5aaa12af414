import re

from grading.review import error_estimates
from tests.crowd import hand_in


def get_range(page):
    match = re.search(r"Wrong suggestions left: probably (\d+) to (\d+)", page.text)
    return match and (int(match[1]), int(match[2]))


def create_texts(count):
    return [f"Answer {index} evaporates into crystals." for index in range(count)]


def test_error_estimate_is_the_same_on_each_review_page(quiz, tutor, work):
    question = hand_in(quiz, work, *create_texts(20))[0].question
    names = ["review-queue", "review-list", "review-groups", "review-concepts"]
    (error_range,) = {get_range(tutor.get(name, question)) for name in names}
    assert error_range[0] <= 4 <= error_range[1] < 20


def test_error_estimate_rises_with_corrections_and_falls_when_they_are_undone(quiz, tutor, work):
    responses = hand_in(quiz, work, *create_texts(20))
    before = get_range(tutor.get("review", responses[-1]))
    for response in responses[:3]:
        tutor.decide(response, [])
    work()
    assert get_range(tutor.get("review", responses[-1]))[0] > before[0]
    for response in responses[:3]:
        tutor.undo(response)
    work()
    assert get_range(tutor.get("review", responses[-1])) == before


def test_error_estimate_from_a_sample_counts_the_whole_question(quiz, tutor, work, monkeypatch):
    monkeypatch.setattr(error_estimates, "MAX_PAIR_COUNT", 20)
    response = hand_in(quiz, work, *create_texts(100))[0]
    assert get_range(tutor.get("review-list", response.question))[1] > 20


def test_error_estimate_with_nothing_left_to_review_is_not_shown(salt, tutor):
    assert "Wrong suggestions left" in tutor.get("review", salt).text
    tutor.decide(salt)
    assert "Wrong suggestions left" not in tutor.get("review", salt).text
