from decimal import Decimal
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shortanswer.matching import first_match
from tutormark.courses.bank_questions import Answer


def matches(pattern, typed, minds_case=False):
    return first_match([Answer(pattern, Decimal(1), minds_case=minds_case)], typed) is not None


@pytest.mark.parametrize(
    ("pattern", "typed", "expected"),
    [
        ("Paris", " pARIS\n", True),
        ("Paris", "Paris.", False),
        ("café", "CAFE\u0301", True),
        ("café", "cafe", False),
        ("2\\*3", "2*3", True),
        ("2\\*3", "2x3", False),
        ("a.c", "abc", False),
        ("*", " ", False),
        ("*a" * 40 + "b", "a" * 1000, False),
    ],
)
def test_an_answer_matches_exactly(pattern, typed, expected):
    assert matches(pattern, typed) is expected


@given(st.text("aB*", min_size=1, max_size=6), st.text("abB", min_size=1, max_size=8))
def test_a_wildcard_stands_for_any_text(pattern, typed):
    assert matches(pattern, typed, minds_case=True) == fnmatchcase(typed, pattern)


@pytest.mark.parametrize(
    ("pattern", "typed"),
    [
        ("Boyle's law", "Boyle’s law"),
        ("Boyle’s law", "Boyle´s  law"),
        ("Boyle's law", "Boyle's\u00a0law\u200b"),
        ("*Boyle's*", "It is Boyle’s law"),
        ("-273", "−２７３"),
        ("H₂O", "H2O"),
        ("5 µm", "5 μm"),
        ("a * b", "a  b"),
    ],
)
def test_first_match_look_alike_characters_match(pattern, typed):
    assert matches(pattern, typed, minds_case=True)


@pytest.mark.parametrize(
    ("pattern", "typed"),
    [
        ("10²", "102"),
        ("102", "10²"),
        ("101₂", "1012"),
        ("1½", "11/2"),
        ("ℝ", "R"),
        ("Maße", "Masse"),
        ("ice cream", "icecream"),
        ("2＊3", "2x3"),
        ("* cell", "subcell"),
        ("*", "\u200b"),
    ],
)
def test_first_match_different_answers_do_not_match(pattern, typed):
    assert not matches(pattern, typed)


def test_first_match_answers_differing_only_in_variants_prefers_literal_match():
    accepted = [Answer("–", Decimal(1)), Answer("-", Decimal(0))]
    assert [first_match(accepted, typed) for typed in "–-"] == accepted


def test_first_match_later_wildcard_does_not_beat_normalized_match():
    accepted = [Answer("Boyle's law", Decimal(1)), Answer("*", Decimal(0))]
    assert first_match(accepted, "Boyle’s law") == accepted[0]


@given(st.text("ab '’\u00a0\u200c₂²é", min_size=1, max_size=8).filter(lambda text: text.strip(" \u00a0\u200c")))
def test_first_match_any_answer_matches_itself(text):
    assert matches(text, text, minds_case=True)
