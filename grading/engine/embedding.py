"""Sentence embeddings, which rank a long answer's sentences and cluster a class's answers into ideas."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from torch.nn import functional

from grading.engine.attention import AttentionPlan, Segment
from grading.engine.batching import map_batches, split_into_batches
from grading.engine.encoder import Encoder, report_load_errors
from grading.engine.linear_layers import ComputeBackend, LayerFactory
from grading.engine.tokenization import PairTokenizer, Tokens
from grading.engine.wording import Floats

# The length that the model was trained on, less its two special tokens. A longer text is truncated.
MAX_TEXT_TOKENS = 126
LAYER_COUNT = 12


class Embedder:
    """The model is loaded on first use, since marking short answers does not need it."""

    def __init__(self, directory: Path, backend: ComputeBackend) -> None:
        self._directory, self._backend = directory, replace(backend, uses_int8=False)

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each of `texts`."""
        tokenizer, encoder = self._model
        inputs = (
            (tokenizer.start_token, *tokenizer.tokenize_text(text)[:MAX_TEXT_TOKENS], tokenizer.separator)
            for text in texts
        )
        batches = split_into_batches(inputs, len, self._backend.device)
        return np.array(map_batches(partial(_embed_batch, encoder), batches))

    @cached_property
    def _model(self) -> tuple[PairTokenizer, Encoder]:
        with report_load_errors(self._directory):
            return PairTokenizer(self._directory), Encoder(self._directory, LayerFactory(self._backend), LAYER_COUNT)


def _embed_batch(encoder: Encoder, texts: list[Tokens]) -> list[Floats]:
    bounds = list(pairwise(accumulate(map(len, texts), initial=0)))
    plan = AttentionPlan([Segment(range(start, stop)) for start, stop in bounds], encoder.backend.device)
    rows = encoder.embed_tokens(texts)
    for layer in encoder.layers:
        rows = layer(rows, plan)
    return [functional.normalize(rows[start:stop].float().mean(0), dim=0).cpu().numpy() for start, stop in bounds]
