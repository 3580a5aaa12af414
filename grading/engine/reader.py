"""Running the network over pairs of any length."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter
from pathlib import Path

import numpy as np
from scipy.special import softmax

from grading.engine.adapter import Adapter
from grading.engine.batching import map_batches, split_into_batches
from grading.engine.encoder import Encoder
from grading.engine.heap import trim_heap
from grading.engine.linear_layers import ComputeBackend, LayerFactory
from grading.engine.network import CONTRADICTED, HEAD_NAMES, PRESENT, ConceptNetwork
from grading.engine.retrieval import EmbedTexts, compute_relevance, compute_token_budget, select_sentences
from grading.engine.tokenization import PairTokenizer, Sentence, Tokens, split_concept
from grading.engine.types import Pair, Span
from grading.engine.wording import Floats

# Model-written. The 8-bit layers set their scales on these pairs, so that no user's text affects another's result.
QUANTIZATION_SAMPLE = [
    Pair("Why does ice float?", "Ice is less dense than water.", "When water freezes, its molecules take more room."),
    Pair("What happened to sales?", "Demand fell after the price rise", "Prices +12% in 2019, but no customer left"),
    Pair("What comes first?", "Disconnect the machine.", "i think you check the cable\n- then switch off the power"),
    Pair("Who ruled Athens?", "Only free men took part", "Not everyone could vote. Women and slaves had no say!"),
    Pair("Wozu dient die Atmung?", "La cellula produce energia.", "Die Zelle braucht Sauerstoff, um zu leben."),
    Pair("¿Es válido?", "El contrato debe estar firmado.", "Le contrat n'est pas valable sans signature."),
]


@dataclass(frozen=True)
class Reading:
    """The network's uncalibrated outputs for one pair."""

    present_logit: float
    contradicted_logit: float
    spans: Sequence[Span]
    # A row for each piece of the concept, and a column for each of `spans`.
    evidence_logits: Floats
    # The mean state of the sentences, each weighted by its probability of being the evidence.
    embedding: Floats


@dataclass(frozen=True)
class Passage:
    """Some of an answer's sentences, to be read against each piece of one concept."""

    question: Tokens
    sentences: Sequence[Sentence]
    concept_pieces: Sequence[Tokens]

    @property
    def answer_token_count(self) -> int:
        return sum(len(sentence.tokens) for sentence in self.sentences)

    @property
    def concept_token_count(self) -> int:
        return sum(map(len, self.concept_pieces))

    @property
    def token_count(self) -> int:
        """The rows that the network's upper layers compute."""
        return len(self.concept_pieces) * self.answer_token_count + self.concept_token_count

    @property
    def token_budget(self) -> int:
        return compute_token_budget(self.concept_token_count)


class PairReader:
    def __init__(
        self, model_directory: Path, adapter: Adapter, backend: ComputeBackend, embed_texts: EmbedTexts
    ) -> None:
        self._embed_texts = embed_texts
        self.calibration = adapter.calibration
        self._tokenizer = PairTokenizer(model_directory)
        self._device = backend.device
        encoder = Encoder(model_directory, LayerFactory(backend, adapter.tensors), adapter.architecture.layer_count)
        heads = {name: adapter.tensors[name].float().to(backend.device) for name in HEAD_NAMES}
        self._network = ConceptNetwork(encoder, heads, adapter.architecture)
        if backend.uses_int8:
            map_batches(self._read_batch, [list(self._tokenize_pairs(QUANTIZATION_SAMPLE))])
        trim_heap()

    def read_pairs(self, pairs: Sequence[Pair]) -> list[Reading]:
        """Return a reading for each pair. No answer may be blank."""
        passages = dict(zip(pairs, self._tokenize_pairs(pairs), strict=True))
        passages |= self._shorten_long_passages(passages)
        # Passages with the same answer are then in one batch, whose lower layers encode it once.
        ordered_pairs = sorted(passages, key=lambda pair: (pair.question, pair.answer))
        batches = split_into_batches(map(passages.__getitem__, ordered_pairs), attrgetter("token_count"), self._device)
        results = map_batches(self._read_batch, batches)
        readings = dict(zip(ordered_pairs, results, strict=True))
        return [readings[pair] for pair in pairs]

    def _tokenize_pairs(self, pairs: Iterable[Pair]) -> Iterator[Passage]:
        tokenizer = self._tokenizer
        tokenize_question, tokenize_answer = cache(tokenizer.tokenize_question), cache(tokenizer.tokenize_answer)
        tokenize_concept = cache(lambda concept: split_concept(tokenizer.tokenize_text(concept)))
        for pair in pairs:
            yield Passage(
                tokenize_question(pair.question), tokenize_answer(pair.answer), tokenize_concept(pair.concept)
            )

    def _shorten_long_passages(self, passages: dict[Pair, Passage]) -> dict[Pair, Passage]:
        long = {
            pair: passage for pair, passage in passages.items() if passage.answer_token_count > passage.token_budget
        }
        if not long:
            return {}
        relevances = compute_relevance([(pair, passage.sentences) for pair, passage in long.items()], self._embed_texts)
        return {
            pair: replace(passage, sentences=select_sentences(passage.sentences, relevance, passage.token_budget))
            for (pair, passage), relevance in zip(long.items(), relevances, strict=True)
        }

    def _read_batch(self, passages: list[Passage]) -> list[Reading]:
        inputs = [
            self._tokenizer.build_input(passage.question, passage.sentences, piece)
            for passage in passages
            for piece in passage.concept_pieces
        ]
        outputs = self._network(inputs)
        piece_offsets = np.cumsum([len(passage.concept_pieces) for passage in passages[:-1]], dtype=int)
        evidence_counts = [len(passage.concept_pieces) * len(passage.sentences) for passage in passages[:-1]]
        sentence_offsets = np.cumsum(evidence_counts, dtype=int)
        return list(
            map(
                _build_reading,
                passages,
                np.split(outputs.logits.cpu().numpy(), piece_offsets),
                np.split(outputs.evidence_logits.cpu().numpy(), sentence_offsets),
                np.split(outputs.sentence_states.cpu().numpy(), sentence_offsets),
            )
        )


def _build_reading(passage: Passage, logits: Floats, evidence_logits: Floats, sentence_states: Floats) -> Reading:
    """`logits` has a row for each piece of the concept, and the other arrays one for each sentence of each piece."""
    return Reading(
        float(logits[:, PRESENT].mean()),
        float(logits[:, CONTRADICTED].max()),
        [sentence.span for sentence in passage.sentences],
        evidence_logits.reshape(len(logits), -1),
        softmax(evidence_logits) @ sentence_states,
    )
