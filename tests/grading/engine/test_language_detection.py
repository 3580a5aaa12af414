import pytest

from grading.engine.language_detection import all_english

QUESTION, CONCEPT = "Why does the ice melt?", "It gains heat"


@pytest.mark.parametrize("answer", ["Because the room is warm.", "heat", "WARM AIR", "42 🙂"])
def test_english_and_fragments_go_to_the_english_model(answer):
    assert all_english(QUESTION, CONCEPT, answer)


@pytest.mark.parametrize(
    "answer", ["Perché la stanza è calda.", "因为房间很热", "Он нагревается", "Es wird warm und schmilzt"]
)
def test_an_answer_in_another_language_does_not(answer):
    assert not all_english(QUESTION, CONCEPT, answer)


def test_nor_does_a_question_in_another_language():
    assert not all_english("Perché il ghiaccio si scioglie?", "calore", "ok")
