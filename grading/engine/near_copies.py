"""Texts so alike that reading one, and the words in which the others differ from it, is reading them all."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from grading.engine.phrasing import is_telling, negates
from grading.engine.types import Span
from grading.engine.wording import WORD, folded

Tokens = tuple[str, ...]

# The least share of their words that near copies have in common, in order, and the most words that they differ by.
ALIKE, MOST_DIFFERING = 0.75, 8
# In characters. Longer texts go together only if their words are the same.
LONGEST = 1000
# As many as can be taken in at a glance.
MOST_VARIANTS = 10
MOST_REMEMBERED = 8192

# A figure with its sign and separators, a word, or any other mark but the punctuation of prose.
_TOKEN = re.compile(
    rf"""[-−]?[.,]?\d+(?:[.,:]\d+)*|{WORD.pattern}|(?<![^\W\d])-|-(?![^\W\d])|[^\s\w.,;:!?'’`"“”。，-]"""
)


@dataclass(frozen=True)
class Change:
    """Words of the lead, and those that a near copy has in their place. Either may be empty."""

    lead: Span
    copy: Span


class Text:
    def __init__(self, text: str) -> None:
        self.text = text
        matches = list(_TOKEN.finditer(text))
        self._spans = [match.span() for match in matches]
        self.tokens = tuple(_spelling(match.group()) for match in matches)
        self.vocabulary = frozenset(self.tokens)

    @cached_property
    def telling(self) -> tuple[str, ...]:
        return tuple(token for token in self.tokens if is_telling(folded(token)))

    def span(self, first: int, last: int) -> Span:
        if first < last:
            return self._spans[first][0], self._spans[last - 1][1]
        place = self._spans[first][0] if first < len(self._spans) else len(self.text)
        return place, place


def _spelling(token: str) -> str:
    """A first capital means nothing, but CO is not Co, nor mW MW."""
    token = unicodedata.normalize("NFC", token)
    return token[0].lower() + token[1:] if token[1:] == token[1:].lower() else token


def clusters(texts: Sequence[str]) -> list[list[str]]:
    """Each is led by its earliest text. No two texts of one differ by a negation or a number."""
    found: dict[tuple[str, ...], list[list[Text]]] = defaultdict(list)
    for text in map(Text, texts):
        candidates = found[text.telling]
        if cluster := next((each for each in candidates if _belongs(text, each)), None):
            cluster.append(text)
        else:
            candidates.append([text])
    return [[text.text for text in cluster] for candidates in found.values() for cluster in candidates]


def changes(lead: str, copy: str) -> list[Change]:
    one, other = Text(lead), Text(copy)
    if one.tokens == other.tokens:
        return []
    return [Change(one.span(*old), other.span(*new)) for old, new in _edits(one.tokens, other.tokens)]


def _belongs(text: Text, cluster: list[Text]) -> bool:
    lead = cluster[0]
    most_differing = _most_differing(lead, text)
    if len(text.vocabulary ^ lead.vocabulary) > most_differing or len(cluster) == MOST_VARIANTS:
        return False
    if text.tokens == lead.tokens:
        return True
    if max(len(text.text), len(lead.text)) > LONGEST or _distance(lead.tokens, text.tokens) > most_differing:
        return False
    return not any(_is_turned(each.tokens, text.tokens) for each in cluster)


def _most_differing(one: Text, other: Text) -> float:
    return min(MOST_DIFFERING, (1 - ALIKE) * (len(one.tokens) + len(other.tokens)))


def _remembered(compare: Callable[[Tokens, Tokens], int]) -> Callable[[Tokens, Tokens], int]:
    """Each next group is sought among nearly the same texts. Only hashes are kept, so no words outlast an erasure."""
    results: dict[int, int] = {}

    def recall(one: Tokens, other: Tokens) -> int:
        if (result := results.get(key := hash((one, other)))) is None:
            if len(results) >= MOST_REMEMBERED:
                results.clear()
            result = results[key] = compare(one, other)
        return result

    return recall


@_remembered
def _distance(one: Tokens, other: Tokens) -> int:
    return len(_differing(one, other))


@_remembered
def _is_turned(one: Tokens, other: Tokens) -> bool:
    """With the same negations and numbers, one may still have moved, or "soluble" have become "insoluble"."""
    differing = [folded(token) for token in _differing(one, other)]
    return any(map(is_telling, differing)) or any(negates(word, root) for word in differing for root in differing)


def _differing(one: Tokens, other: Tokens) -> list[str]:
    return [token for old, new in _edits(one, other) for token in one[slice(*old)] + other[slice(*new)]]


def _edits(one: Tokens, other: Tokens) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    steps = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    return [((start, end), (first, last)) for step, start, end, first, last in steps if step != "equal"]
