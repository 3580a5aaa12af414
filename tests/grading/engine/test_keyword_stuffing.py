import pytest

from grading.engine.keyword_stuffing import is_keyword_stuffing

CONCEPT = "Yeast turns sugar into alcohol"


@pytest.mark.parametrize(
    "text", ["alcohol, sugar, turns, yeast", "Alcohol. Sugar. Yeast.", "- sugar\n- yeast\n- alcohol"]
)
def test_is_keyword_stuffing_unordered_terms_is_true(text):
    assert is_keyword_stuffing(CONCEPT, text)


@pytest.mark.parametrize(
    ("concept", "text"),
    [
        (CONCEPT, "yeast turns sugar alcohol"),
        (CONCEPT, "sugar → alcohol (yeast)"),
        (CONCEPT, "alcohol is made from sugar by yeast"),
        ("Iron, cobalt and nickel", "nickel, cobalt, iron"),
        ("A fire needs heat, fuel and a supply of oxygen", "oxygen, fuel, heat"),
        ("", "a, b, c"),
    ],
)
def test_is_keyword_stuffing_notes_sentences_and_expected_lists_is_false(concept, text):
    assert not is_keyword_stuffing(concept, text)
