"""What the words that tutors pick out as evidence teach about the next answer. It needs no model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from grading.engine.little_words import GLUE, NEGATIONS, NUMBER_WORDS
from grading.engine.sentences import sentences
from grading.engine.types import LabeledPrediction, Prediction, Span
from grading.engine.wording import STEM, share, words

# The share of a citation's telling words that a sentence must have to repeat it.
REPEATS = 0.8
# Enough to suggest the concept, and little enough to be checked.
LIKELY = 0.6


@dataclass(frozen=True)
class Sentence:
    span: Span
    terms: set[str]
    twists: set[str]


@dataclass(frozen=True)
class Citation:
    text: str
    terms: set[str]
    # The negations and numbers of the sentence that it stood in. Another sentence must have just the same.
    twists: set[str]

    def place_in(self, answer: str, read: list[Sentence]) -> Span | None:
        """The very words where they stand together, and otherwise their sentence."""
        for each in read:
            if each.twists == self.twists and share(self.terms, each.terms) >= REPEATS:
                same = re.compile(rf"\b{re.escape(self.text)}\b", re.IGNORECASE).search(answer, *each.span)
                return same.span() if same else each.span
        return None


class EvidenceAdapter:
    def __init__(self, precedents: Sequence[LabeledPrediction]) -> None:
        """`precedents` is oldest first. A citation lapses once a tutor denies the concept to an answer that has it."""
        self._standing: list[Citation] = []
        self._read = cache(_read)
        for each in precedents:
            if each.present:
                self._standing += [citation for span in each.chosen for citation in _cited(each.answer, span)]
            else:
                self._standing = [citation for citation in self._standing if not self._place(citation, each.answer)]

    def place_in(self, answer: str) -> Span | None:
        return next(filter(None, (self._place(citation, answer) for citation in reversed(self._standing))), None)

    def _place(self, citation: Citation, answer: str) -> Span | None:
        return citation.place_in(answer, self._read(answer))

    def adjust(self, answer: str, prediction: Prediction) -> Prediction:
        span = self.place_in(answer)
        if span is None:
            return prediction
        if prediction.present:
            return replace(prediction, evidence=(span,))
        # Shared words overrule neither a contradiction nor tutors' word on this very text, and make nothing sure.
        probability = prediction.probability if prediction.contradictions or prediction.probability == 0 else LIKELY
        return replace(prediction, evidence=(span,), probability=probability, sure=False)


def _cited(answer: str, chosen: Span) -> list[Citation]:
    """One for each sentence that the chosen words reach into."""
    parts = [(answer[max(chosen[0], each.span[0]) : min(chosen[1], each.span[1])], each) for each in _read(answer)]
    return [Citation(text.strip(), terms, each.twists) for text, each in parts if (terms := _terms(text))]


def _read(answer: str) -> list[Sentence]:
    return [
        Sentence(span, _terms(text), _twists(text)) for span in sentences(answer) for text in [answer[slice(*span)]]
    ]


def _terms(text: str) -> set[str]:
    return {word[:STEM] for word in words(text) if word not in GLUE}


def _twists(text: str) -> set[str]:
    return {word for word in words(text) if word in NEGATIONS or word in NUMBER_WORDS or re.search(r"\d", word)}
