"""Text normalisation for comparing answers, options, headers, names and ids.

Each function makes more texts equal than the one above it. Where two candidates differ only in what a function
removes, callers compare with the stricter function first. This module imports nothing from Django or the site.
"""

import re
import unicodedata

# Soft hyphen, zero-width space, word joiner, byte-order mark, direction controls and emoji presentation selectors.
INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]")
JOINER = re.compile("[\u200c\u200d]")
# Arabic, Indic, Khmer and Mongolian scripts, and emoji: a joiner after one of these changes the word or the picture.
JOINABLE = re.compile("[\u0600-\u109f\u1780-\u18af\u2190-\u2bff\ufb50-\ufefc\U0001f000-\U0001faff]")
VIRAMA_COMBINING_CLASS = 9

PUNCTUATION_VARIANTS = str.maketrans(
    dict.fromkeys("‘’‚‛ʻʼ′´", "'") | dict.fromkeys("“”„‟″", '"') | dict.fromkeys("‐‑‒–—−", "-")
)
# The compatibility characters that keep their meaning under NFKC: the micro sign, the ellipsis, degree signs,
# ligatures, Arabic presentation forms, full-width and half-width forms, and the subscripts of a chemical formula.
# Superscripts, fractions and mathematical letters are excluded: NFKC would turn 10² into 102.
COMPATIBILITY_VARIANTS = re.compile(
    "[µ…℃℉Ĳĳ\ufb00-\ufdff\ufe70-\ufefc\uff01-\uffee]+|(?<=[A-Za-z)\\]])[₀-₉]++(?![0-9])"
)


def clean_text(text: str) -> str:
    """Return `text` in NFC, without invisible characters, trimmed, and with single spaces between its words."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", JOINER.sub(_filter_joiner, INVISIBLE.sub("", text)))
    return " ".join(text.split())


def normalize_text(text: str) -> str:
    """Return `clean_text(text)` with one form for each quotation mark, dash and compatibility variant."""
    text = clean_text(text)
    if text.isascii():
        return text
    text = COMPATIBILITY_VARIANTS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return clean_text(text.translate(PUNCTUATION_VARIANTS))


def fold_text(text: str) -> str:
    """Return `normalize_text(text)` case-folded."""
    folded = normalize_text(text).casefold()
    # casefold() decomposes some letters, and turns the Turkish İ into i and a combining dot.
    return folded if folded.isascii() else unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))


def compact_text(text: str) -> str:
    """Return `fold_text(text)` without spaces or underscores, which Moodle inserts when it converts HTML to text."""
    return fold_text(text).replace(" ", "").replace("_", "")


def flatten_text(text: str) -> str:
    """Return `compact_text(text)` with superscripts and subscripts on the baseline, as an LMS exports them.

    This is lossy: 10² becomes 102. Apply it to the stored text that an export may have flattened, not to the export.
    """
    return compact_text(unicodedata.normalize("NFKC", normalize_text(text)))


def _filter_joiner(match: re.Match[str]) -> str:
    """Return the matched joiner if it affects the text, otherwise an empty string."""
    previous = match.string[match.start() - 1] if match.start() else " "
    following = match.string[match.end() : match.end() + 1].strip()
    is_significant = JOINABLE.match(previous) and (
        following or unicodedata.combining(previous) == VIRAMA_COMBINING_CLASS
    )
    return match[0] if is_significant else ""
