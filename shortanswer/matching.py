"""Moodle's rule: the first listed answer that matches the whole of what was typed counts."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from tutormark.courses.bank_questions import Answer
from tutormark.text import normalize_text

WILDCARD = re.compile(r"(?<!\\)\*")
# Replaces each wildcard during normalisation, which turns a full-width asterisk into an ASCII one.
WILDCARD_PLACEHOLDER = "\0"


def first_match(accepted: Sequence[Answer], typed: str) -> Answer | None:
    """Return the first answer that matches `typed`, literally or after normalisation.

    Of listed answers that differ only in what normalisation removes, a literal match is preferred. An empty `typed`
    matches nothing, not even `*`.
    """
    normalized, literal = normalize_text(typed), _compose_text(typed)
    if not normalized:
        return None
    for answer in accepted:
        if _compile_pattern(answer, _compose_text).fullmatch(literal):
            return answer
        if (pattern := _compile_pattern(answer, normalize_text)).fullmatch(normalized):
            variants = [other for other in accepted if _compile_pattern(other, normalize_text) == pattern]
            return find_literal_match(variants, typed) or answer
    return None


def find_literal_match(accepted: Sequence[Answer], typed: str) -> Answer | None:
    """Return the first answer that matches `typed` after only trimming and Unicode composition."""
    literal = _compose_text(typed)
    matches = (answer for answer in accepted if _compile_pattern(answer, _compose_text).fullmatch(literal))
    return next(matches, None) if literal else None


def _compose_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


@lru_cache(maxsize=1024)
def _compile_pattern(answer: Answer, normalize: Callable[[str], str]) -> re.Pattern[str]:
    text = normalize(WILDCARD.sub(WILDCARD_PLACEHOLDER, answer.text).replace("\\*", "*"))
    first, *rest = map(re.escape, text.split(WILDCARD_PLACEHOLDER))
    # Atomic groups take the earliest occurrence of each part, so that many wildcards cause no backtracking.
    pattern = first + "".join(f"(?>.*?{part})" for part in rest[:-1]) + "".join(f".*{part}" for part in rest[-1:])
    # Not casefold(), which would make the German Maße equal to Masse.
    return re.compile(pattern, re.DOTALL | (0 if answer.minds_case else re.IGNORECASE))
