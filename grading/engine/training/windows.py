"""Text as the encoder reads it: an answer that is too long becomes several overlapping windows."""

import unicodedata
from dataclasses import dataclass

from tokenizers import Tokenizer

from grading.engine.types import Pair


@dataclass(frozen=True)
class Window:
    ids: tuple[int, ...]
    # 0 for the question and concept and 1 for the answer, where the model tells them apart.
    segments: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Reading:
    """One pair. Its windows cover all of the answer."""

    windows: tuple[Window, ...]
    # The concept or the question lost its end, to leave room for the answer.
    shortened: bool

    @property
    def in_one_piece(self) -> bool:
        return len(self.windows) == 1 and not self.shortened


class Reader:
    def __init__(self, tokenizer: Tokenizer, max_length: int, reads_question: bool) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # A learner who types "[SEP]" has written three ordinary tokens.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self.max_length = max_length
        self.reads_question = reads_question

        # Models frame two texts differently, so the frame is read off a sample.
        sample = tokenizer.encode("a", "b")
        first, second = ([i for i, text in enumerate(sample.sequence_ids) if text == which] for which in (0, 1))
        self.opening = sample.ids[: first[0]]
        self.separator = sample.ids[first[-1] + 1 : second[0]]
        self.closing = sample.ids[second[-1] + 1 :]
        self.answer_segment = sample.type_ids[second[0]]

    def read(self, pair: Pair) -> Reading:
        concept, answer = self.tokens(pair.concept), self.tokens(pair.answer)
        question = self.tokens(pair.question) if self.reads_question else []
        room = self.max_length - len(self.opening + self.closing) - len(self.separator) * (2 if question else 1)
        context_room = max(room - len(answer), room // 2)
        kept_concept = concept[:context_room]
        kept_question = question[: context_room - len(kept_concept)]
        context = [*self.opening, *kept_question, *(self.separator if question else []), *kept_concept, *self.separator]

        width = room - len(kept_concept) - len(kept_question)
        # Half of each window is repeated in the next, so that a sentence cut by one is whole in another.
        last_start = max(0, len(answer) - width)
        starts = [*range(0, last_start, max(1, width // 2)), last_start]
        return Reading(
            tuple(self._window(context, answer[start : start + width]) for start in starts),
            shortened=len(concept) + len(question) > context_room,
        )

    def read_alone(self, text: str) -> list[Window]:
        tokens = self.tokens(text)
        width = self.max_length - len(self.opening + self.closing)
        pieces = [(*self.opening, *tokens[i : i + width], *self.closing) for i in range(0, len(tokens), width)]
        return [Window(piece, (0,) * len(piece)) for piece in pieces]

    def tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(unicodedata.normalize("NFC", text), add_special_tokens=False).ids

    def _window(self, context: list[int], answer: list[int]) -> Window:
        ending = answer + self.closing
        return Window((*context, *ending), (0,) * len(context) + (self.answer_segment,) * len(ending))
