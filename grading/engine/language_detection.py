"""Tells English from every other language, since English has a better model of its own."""

from functools import lru_cache

from grading.engine.little_words import ENGLISH, FOREIGN
from grading.engine.wording import words

# Fewer words than this can do without any common word and still be English.
_FRAGMENT = 12


def all_english(question: str, concept: str, answer: str) -> bool:
    """Doubt counts as no: the multilingual model reads English too, but the English one reads nothing else."""
    return _leaning(question) + _leaning(concept) > 0 and min(_leaning(concept), _leaning(answer)) >= 0


@lru_cache(maxsize=256)
def _leaning(text: str) -> int:
    """1 for English, -1 for another language, and 0 for a fragment that could be either."""
    found = [word for word in words(text) if word.isalpha()]
    english = sum(word in ENGLISH for word in found)
    foreign = sum(word in FOREIGN or (len(word) > 1 and not word.isascii()) or word > "\u0500" for word in found)
    if 2 * foreign > english:
        return -1
    return 1 if english else 0 if len(found) < _FRAGMENT else -1
