"""Turning tutors' decisions into the adapter trainer's examples."""

import random
from collections.abc import Iterator, Mapping, Sequence

from scipy.special import expit

from grading.engine.reader import Reading
from grading.engine.tokenization import PairTokenizer, split_concept
from grading.engine.training.adapter_trainer import Batch, EncodedExample, shuffle_into_batches
from grading.engine.training.examples import Example
from grading.engine.types import Pair

# Bounds the memory of a backward pass, and the time between two progress reports.
MAX_BATCH_TOKENS = 1024


def encode_examples(
    examples: Sequence[Example], shipped_readings: Mapping[Pair, Reading], tokenizer: PairTokenizer
) -> Iterator[EncodedExample]:
    """Yield an example for each piece of each concept, on the sentences that the shipped adapter read.

    A decision labels only presence. The targets for contradiction and evidence are the shipped adapter's own
    probabilities, so that training does not move those outputs.
    """
    for example in examples:
        pair, reading = example.pair, shipped_readings[example.pair]
        question = tokenizer.tokenize_question(pair.question)
        sentences = [sentence for sentence in tokenizer.tokenize_answer(pair.answer) if sentence.span in reading.spans]
        pieces = split_concept(tokenizer.tokenize_text(pair.concept))
        for piece, evidence_logits in zip(pieces, reading.evidence_logits, strict=True):
            yield EncodedExample(
                tokenizer.build_input(question, sentences, piece),
                present=float(example.present),
                contradicted=float(expit(reading.contradicted_logit)),
                evidence=tuple(expit(evidence_logits).tolist()),
                weight=1 / len(pieces),
            )


def build_batches(examples: Sequence[EncodedExample], batch_size: int, rng: random.Random) -> Iterator[Batch]:
    """Yield the batches of `shuffle_into_batches`, halved until none exceeds `MAX_BATCH_TOKENS`."""
    for batch in shuffle_into_batches(examples, batch_size, rng):
        yield from _split_batch(batch)


def _split_batch(batch: Batch) -> list[Batch]:
    inputs = [example.input for example in batch]
    token_count = sum(len(each.question) + each.answer_length + len(each.concept) for each in inputs)
    if token_count <= MAX_BATCH_TOKENS or len(batch) == 1:
        return [batch]
    return _split_batch(batch[: len(batch) // 2]) + _split_batch(batch[len(batch) // 2 :])
