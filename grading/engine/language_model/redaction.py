"""Replacing people's names, e-mail addresses and ids in a text, and mapping a quote back to the original."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import digits

from grading.engine.types import Span
from grading.engine.wording import WORD, folded, words

PLACEHOLDER = "[name]"
# A shorter part of a name, such as "An" or "No", is usually an ordinary word unless it is capitalised.
MIN_NAME_PART_LENGTH = 3
# A shorter id is more probably a number that the question asks for.
MIN_IDENTIFIER_LENGTH = 4
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True)
class RedactedText:
    text: str
    # For each character of `text`, the span of the original text that it stands for.
    source_spans: list[Span]

    def find_quote(self, quote: str) -> Span | None:
        """Return the span of `quote` in the original text, or None unless `text` has it as whole words.

        Only whitespace may differ.
        """
        if not words(quote.replace(PLACEHOLDER, "")):
            return None
        word_interiors = {index for word in WORD.finditer(self.text) for index in range(word.start() + 1, word.end())}
        for match in re.finditer(r"\s+".join(map(re.escape, quote.split())), self.text):
            if word_interiors.isdisjoint(match.span()):
                return self.source_spans[match.start()][0], self.source_spans[match.end() - 1][1]
        return None


class Redactor:
    """Finds `names`, each part of one, `identifiers` and any e-mail address, regardless of case and accents."""

    def __init__(self, names: Iterable[str], identifiers: Iterable[str] = ()) -> None:
        name_words = {_split_words(name) for name in names}
        self._name_parts = {word for name in name_words for word in name if word.isalpha() and len(word) > 1}
        self._name_parts |= {word for name in name_words for word in name if _is_identifier(word)}
        full_names = {name for name in name_words if len(name) > 1}
        full_names |= {name[::-1] for name in full_names}
        self._phrases = full_names | {("".join(name),) for name in full_names}
        self._phrases |= {phrase for phrase in map(_split_words, identifiers) if _is_identifier("".join(phrase))}
        self._phrase_lengths = {len(phrase) for phrase in self._phrases}

    def redact(self, text: str, subject_text: str = "") -> RedactedText:
        """Return `text` with a placeholder for each match.

        A single word that `subject_text` also has is kept, so a learner named Newton does not hide the unit.
        """
        spans = [*self._find_names(text, set(words(subject_text))), *(match.span() for match in EMAIL.finditer(text))]
        parts: list[str] = []
        source_spans: list[Span] = []
        offset = 0
        for start, end in _merge_spans(spans):
            parts += [text[offset:start], PLACEHOLDER]
            source_spans += [(index, index + 1) for index in range(offset, start)] + [(start, end)] * len(PLACEHOLDER)
            offset = end
        source_spans += [(index, index + 1) for index in range(offset, len(text))]
        return RedactedText("".join([*parts, text[offset:]]), source_spans)

    def _find_names(self, text: str, subject_words: set[str]) -> Iterator[Span]:
        matches = list(WORD.finditer(text.replace("_", " ")))
        tokens = tuple(folded(match[0]) for match in matches)
        for index, (match, token) in enumerate(zip(matches, tokens, strict=True)):
            for length in self._phrase_lengths:
                if index + length <= len(tokens) and tokens[index : index + length] in self._phrases:
                    yield match.start(), matches[index + length - 1].end()
            is_name_part = not self._name_parts.isdisjoint({token, token.strip(digits)})
            is_ordinary_word = token in subject_words or (len(token) < MIN_NAME_PART_LENGTH and match[0].islower())
            if is_name_part and not is_ordinary_word:
                yield match.span()


def _split_words(text: str) -> tuple[str, ...]:
    return tuple(folded(word) for word in WORD.findall(text.replace("_", " ")))


def _is_identifier(text: str) -> bool:
    return len(text) >= MIN_IDENTIFIER_LENGTH


def _merge_spans(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
