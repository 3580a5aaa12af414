"""Detecting near copies of a text that differ by a negation or a number."""

import re
from collections import Counter

from grading.engine.little_words import NEGATING_PREFIXES, NEGATIONS, NUMBER_WORDS
from grading.engine.wording import words

_FIGURE_OR_SIGN = re.compile(r"\d|^[^\w()]$")
# The share of their words that two answers have in common, from which one is a near copy of the other.
NEAR_COPY = 0.6


def twisted(one: str, other: str) -> bool:
    """Whether two texts are near copies that differ by a negation or a number."""
    first, second = Counter(words(one)), Counter(words(other))
    total = first.total() + second.total()
    shared = 2 * sum(min(first[word], second[word]) for word in first.keys() & second.keys())
    alike = shared >= NEAR_COPY * total or total - shared <= 2
    return alike and any(is_telling(word) for word, _ in first.items() ^ second.items())


def is_telling(word: str) -> bool:
    """Whether a folded word is a negation, a number, or a sign such as < or %."""
    return word in NEGATIONS or word in NUMBER_WORDS or bool(_FIGURE_OR_SIGN.search(word))


def negates(word: str, root: str) -> bool:
    """As "insoluble" does "soluble", and "harmless" "harmful"."""
    if word.endswith("less") != root.endswith("less"):
        return len(root) > 2 and word[:3] == root[:3]
    return len(root) > 2 and word.endswith(root) and word.removesuffix(root) in NEGATING_PREFIXES
