import pytest
from hypothesis import given
from hypothesis import strategies as st

from grading.engine.language_model.redaction import PLACEHOLDER, Redactor

REDACTOR = Redactor(["Léna Roth", "An Li", "Ida Newton", "王伟", "Learner 7"], ["S-20431", "lroth", "12"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I am LENA, and Roth's friend.", "I am [name], and [name]'s friend."),
        ("Roth, Le\u0301na: lena_roth, LenaRoth, lena99", "[name]: [name], [name], [name]"),
        ("an li told Li of an atom", "[name] told [name] of an atom"),
        ("我是王伟。", "我是[name]。"),
        ("s 20431 (lroth), or someone@example.org", "[name] ([name]), or [name]"),
        ("Ida Newton says 12 newton, or 7, in a broth", "[name] says 12 newton, or 7, in a broth"),
    ],
)
def test_redact_replaces_identities_and_keeps_subject_words(text, expected):
    assert REDACTOR.redact(text, subject_text="The unit is the newton").text == expected


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("water boils", "water\r\n boils"),
        ("[name] says", "Léna Roth says"),
        ("Water boils", None),
        ("ter boil", None),
        ("Roth says", None),
        ("[name]", None),
        (" .", None),
    ],
)
def test_find_quote_accepts_only_literal_words(quote, expected):
    text = "Léna Roth says water\r\n boils ."
    span = REDACTOR.redact(text).find_quote(quote)
    assert (span and text[slice(*span)]) == expected


@given(st.lists(st.sampled_from(["Roth", "léna", "a@b.cd", "王伟"]) | st.text(max_size=6)).map(" ".join))
def test_find_quote_after_any_prefix_maps_to_original(prefix):
    text = f"{prefix} seawater evaporates"
    redacted = REDACTOR.redact(text)
    assert len(redacted.source_spans) == len(redacted.text)
    assert "Roth" not in redacted.text.replace(PLACEHOLDER, " ").split()
    assert redacted.find_quote("seawater evaporates") == (len(prefix) + 1, len(text))
