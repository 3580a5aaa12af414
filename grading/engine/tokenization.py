"""Turning a question, an answer and a concept into a model's tokens."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from grading.engine.sentences import sentences
from grading.engine.types import Span

Tokens = tuple[int, ...]

# A longer question keeps its end, which is where the task follows a scenario.
MAX_QUESTION_TOKENS = 128
# Only a row of symbols that take several tokens each is longer, since sentences are cut at 300 characters.
MAX_SENTENCE_TOKENS = 200
MAX_CONCEPT_TOKENS = 256
# The tokenizers turn a line break into a space, which would run a list's items and headings together.
LINE_BREAK_MARKER = "|"

SURROGATE = re.compile("[\ud800-\udfff]")
LINE_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029]")
# The tokenizers apply NFKC, which would turn 10² into 102.
SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿ]+")


@dataclass(frozen=True)
class ModelInput:
    """The tokens of one pair. The question, the last sentence and the concept each end in a separator."""

    question: Tokens
    sentences: tuple[Tokens, ...]
    concept: Tokens

    @property
    def answer_length(self) -> int:
        return sum(map(len, self.sentences))


@dataclass(frozen=True)
class Sentence:
    span: Span
    # With any bullet or line break that comes before the span.
    tokens: Tokens


class PairTokenizer:
    def __init__(self, directory: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A learner who types "[SEP]" has written text, not a special token.
        self._tokenizer.encode_special_tokens = True
        self.start_token, self.separator = self._tokenizer.encode("").ids

    def tokenize_text(self, text: str) -> Tokens:
        text = text.capitalize() if text.isupper() and len(text) > 8 else text
        text = SUPERSCRIPT.sub(r"^\g<0>", SURROGATE.sub("\ufffd", text))
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def tokenize_question(self, question: str) -> Tokens:
        return (self.start_token, *self.tokenize_text(question)[-MAX_QUESTION_TOKENS:], self.separator)

    def tokenize_answer(self, answer: str) -> list[Sentence]:
        """Return the sentences of `answer`, which must not be blank. Each has at least one token."""
        result, start = [], 0
        for span in sentences(answer):
            marker = f"{LINE_BREAK_MARKER} " if start and LINE_BREAK.search(answer, start, span[0]) else ""
            tokens = self.tokenize_text(marker + answer[start : span[1]].lstrip())
            result.append(Sentence(span, tokens[:MAX_SENTENCE_TOKENS] or (self.separator,)))
            start = span[1]
        return result

    def build_input(self, question: Tokens, answer: Sequence[Sentence], concept: Iterable[int]) -> ModelInput:
        *leading, last = (sentence.tokens for sentence in answer)
        return ModelInput(question, (*leading, (*last, self.separator)), (*concept, self.separator))


def split_concept(tokens: Tokens) -> list[Tokens]:
    """Return pieces of nearly equal length, each of at most `MAX_CONCEPT_TOKENS`."""
    piece_length = math.ceil(len(tokens) / math.ceil(len(tokens) / MAX_CONCEPT_TOKENS)) if tokens else 1
    return [tokens[start : start + piece_length] for start in range(0, max(1, len(tokens)), piece_length)]
