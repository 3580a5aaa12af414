"""Detecting an answer that lists a concept's words and states nothing, which the network often accepts."""

import re
from itertools import pairwise

from grading.engine.little_words import GLUE, JOINING
from grading.engine.wording import STEM, words

SEPARATOR = re.compile(r"[,;.\n]")
MIN_TERM_COUNT = 3
# The threshold on the fraction of the concept's terms that occur, times the fraction of them that are out of order.
MIN_STUFFING_SCORE = 0.5


def is_keyword_stuffing(concept: str, text: str) -> bool:
    """Return whether `text` is single words between punctuation, with most terms of `concept` in another order."""
    text_words = words(text)
    if len(text_words) > len(SEPARATOR.findall(text)) + 1 or _is_list(concept):
        return False
    terms = [word[:STEM] for word in words(concept) if word not in GLUE]
    term_set, bigrams = set(terms), set(pairwise(terms))
    used_terms = [word[:STEM] for word in text_words if word[:STEM] in term_set]
    if len(set(used_terms)) < MIN_TERM_COUNT:
        return False
    used_bigrams = set(pairwise(used_terms))
    disorder = len(used_bigrams - bigrams) / len(used_bigrams)
    return len(set(used_terms)) / len(term_set) * disorder >= MIN_STUFFING_SCORE


def _is_list(concept: str) -> bool:
    """Return whether `concept` may enumerate items, which are right in any order."""
    return bool(re.search(r"[,;/\n]", concept) or JOINING.intersection(words(concept)))
