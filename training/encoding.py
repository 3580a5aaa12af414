"""Turning labelled answers into the trainer's examples."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from grading.engine.retrieval import MAX_PASSAGE_TOKENS, count_fitting_sentences
from grading.engine.tokenization import MAX_CONCEPT_TOKENS, PairTokenizer, Sentence
from grading.engine.training.adapter_trainer import EncodedExample
from grading.engine.types import Span
from training.datasets import LabeledAnswer

# The real answers of schoolchildren are few beside the other sources.
SOURCE_WEIGHTS = {"scientsbank-train": 1.5}
# 0 keeps each source's own rate of present concepts, and 1 would weight it to a half.
BALANCE_EXPONENT = 0.5


class ExampleEncoder:
    def __init__(self, tokenizer: PairTokenizer) -> None:
        self._tokenizer = tokenizer
        self._tokenize_text = cache(tokenizer.tokenize_text)
        self._tokenize_question = cache(tokenizer.tokenize_question)

    def encode_answers(self, answers: Sequence[LabeledAnswer]) -> list[EncodedExample]:
        """Return an example for each label. An answer is truncated to `MAX_PASSAGE_TOKENS`."""
        counts = Counter((answer.source, label.present) for answer in answers for label in answer.labels)
        examples = []
        for answer in answers:
            sentences = self._tokenizer.tokenize_answer(answer.text)
            window = sentences[: count_fitting_sentences(sentences, MAX_PASSAGE_TOKENS)]
            half_count = (counts[answer.source, True] + counts[answer.source, False]) / 2
            for label in answer.labels:
                concept = self._tokenize_text(label.concept)[:MAX_CONCEPT_TOKENS]
                model_input = self._tokenizer.build_input(self._tokenize_question(answer.question), window, concept)
                weight = (half_count / counts[answer.source, label.present]) ** BALANCE_EXPONENT
                is_cut_off = any(start >= window[-1].span[1] for start, _end in label.evidence or ())
                examples.append(
                    EncodedExample(
                        model_input,
                        float(label.present),
                        label.contradicted,
                        None if label.evidence is None else _flag_sentences(window, label.evidence),
                        0.0 if is_cut_off else weight * SOURCE_WEIGHTS.get(answer.source, 1.0),
                    )
                )
        return examples


def _flag_sentences(window: Iterable[Sentence], spans: Sequence[Span]) -> tuple[bool, ...]:
    return tuple(
        any(min(end, sentence.span[1]) - max(start, sentence.span[0]) > 0 for start, end in spans)
        for sentence in window
    )
