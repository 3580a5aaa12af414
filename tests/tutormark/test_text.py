import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutormark.text import clean_text, fold_text, normalize_text

TEXTS = st.text("aEé\u0301İß '’\u00a0\u200b\u200c\u200d₂²2ﬁＡｶﾞنه👩\n", max_size=10)


@pytest.mark.parametrize("normalize", [clean_text, normalize_text, fold_text])
@given(text=TEXTS)
def test_normalizer_composed_and_decomposed_input_give_one_result(normalize, text):
    assert normalize(unicodedata.normalize("NFD", text)) == normalize(text)


@given(TEXTS, st.integers(0, 10), st.sampled_from("\u200b\u00ad\ufeff\u200f"))
def test_fold_text_invisible_character_changes_nothing(text, index, character):
    assert fold_text(text[:index] + character + text[index:]) == fold_text(text)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("نامه\u200cای", "نامهای"),
        ("👩\u200d🔬", "👩🔬"),
        ("🏳\ufe0f\u200d🌈", "🏳🌈"),
        ("ന്\u200d", "ന്"),
        ("10²", "102"),
        ("log₂8", "log28"),
        ("é", "e"),
    ],
)
def test_fold_text_meaningful_difference_is_kept(first, second):
    assert fold_text(first) != fold_text(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [("so\u200cdium\u200d", "sodium"), ("نامه\u200c", "نامه"), ("❤\ufe0f", "❤"), ("İpek", "ipek"), ("ﬁre", "FIRE")],
)
def test_fold_text_meaningless_difference_is_removed(first, second):
    assert fold_text(first) == fold_text(second)
