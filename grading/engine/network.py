"""The network that reads an answer against a concept.

A question attends to itself alone, so it is encoded once for all the pairs of a batch. In the lower layers, an answer
and a concept each attend only to themselves and their question, so they too are encoded once. In the upper layers, each
pair has its own copy of both, and they attend to each other.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from grading.engine.adapter import Architecture
from grading.engine.attention import AttentionPlan, Segment
from grading.engine.encoder import Encoder
from grading.engine.tokenization import ModelInput

# The columns of `Outputs.logits`.
PRESENT, CONTRADICTED = 0, 1
EVIDENCE_WIDTH = 128
HEAD_NAMES = [f"{head}.{part}" for head in ("verdict", "evidence_query", "evidence_key") for part in ("weight", "bias")]


@dataclass(frozen=True)
class Outputs:
    # A row for each input.
    logits: Tensor
    # For each sentence of each input, in order: whether it shows or contradicts the concept.
    evidence_logits: Tensor
    sentence_states: Tensor


class ConceptNetwork:
    def __init__(self, encoder: Encoder, heads: Mapping[str, Tensor], architecture: Architecture) -> None:
        self.encoder, self.heads, self.lower_layer_count = encoder, heads, architecture.lower_layer_count

    def __call__(self, inputs: Sequence[ModelInput]) -> Outputs:
        device = self.encoder.backend.device
        questions = _allocate_rows({item.question: len(item.question) for item in inputs}, 0)
        answers = _allocate_rows(
            {(item.question, item.sentences): item.answer_length for item in inputs}, _get_end(questions)
        )
        concepts = _allocate_rows(
            {(item.question, item.concept): len(item.concept) for item in inputs}, _get_end(answers)
        )
        question_segments = [Segment(rows) for rows in questions.values()]
        text_segments = [
            Segment(rows, (questions[question],)) for (question, _), rows in chain(answers.items(), concepts.items())
        ]
        texts = [*questions, *(tuple(chain(*sentences)) for _, sentences in answers), *(text for _, text in concepts)]
        rows = self.encoder.embed_tokens(texts)
        plan = AttentionPlan(question_segments + text_segments, device)
        for layer in self.encoder.layers[: self.lower_layer_count]:
            rows = layer(rows, plan)

        source_rows = [range(_get_end(questions))]
        pair_segments, answer_rows, concept_rows = [], [], []
        stop = _get_end(questions)
        for item in inputs:
            source_rows += [answers[item.question, item.sentences], concepts[item.question, item.concept]]
            start, stop = stop, stop + item.answer_length + len(item.concept)
            pair_segments.append(Segment(range(start, stop), (questions[item.question],)))
            answer_rows.append(range(start, start + item.answer_length))
            concept_rows.append(range(start + item.answer_length, stop))
        rows = rows.index_select(0, _list_rows(source_rows, device))
        plan = AttentionPlan(question_segments + pair_segments, device)
        for layer in self.encoder.layers[self.lower_layer_count :]:
            rows = layer(rows, plan)

        sentence_rows = [
            rows
            for item, answer in zip(inputs, answer_rows, strict=True)
            for rows in _allocate_rows(dict(enumerate(map(len, item.sentences))), answer.start).values()
        ]
        with torch.autocast(device, enabled=False):
            return self._apply_heads(inputs, _average_rows(rows, concept_rows), _average_rows(rows, sentence_rows))

    def _apply_heads(self, inputs: Sequence[ModelInput], concept_states: Tensor, sentence_states: Tensor) -> Outputs:
        def apply_head(name: str, states: Tensor) -> Tensor:
            return functional.linear(states, self.heads[f"{name}.weight"], self.heads[f"{name}.bias"])

        owners = torch.from_numpy(np.arange(len(inputs)).repeat([len(item.sentences) for item in inputs]))
        queries = apply_head("evidence_query", concept_states).index_select(0, owners.to(concept_states.device))
        evidence_logits = (queries * apply_head("evidence_key", sentence_states)).sum(1) / math.sqrt(EVIDENCE_WIDTH)
        return Outputs(apply_head("verdict", concept_states), evidence_logits, sentence_states)


def initialize_heads(width: int) -> dict[str, Tensor]:
    heads = {"verdict.weight": torch.zeros(2, width), "verdict.bias": torch.zeros(2)}
    for name in ("evidence_query", "evidence_key"):
        heads[f"{name}.weight"] = torch.randn(EVIDENCE_WIDTH, width) / math.sqrt(3 * width)
        heads[f"{name}.bias"] = torch.zeros(EVIDENCE_WIDTH)
    return heads


def _allocate_rows(lengths: Mapping, start: int) -> dict:
    """Return consecutive ranges from `start`, under the keys of `lengths`."""
    return {key: range(start, start := start + length) for key, length in lengths.items()}


def _get_end(allocation: Mapping[Hashable, range]) -> int:
    return max(rows.stop for rows in allocation.values())


def _list_rows(ranges: Iterable[range], device: str | torch.device) -> Tensor:
    return torch.from_numpy(np.concatenate([np.arange(rows.start, rows.stop) for rows in ranges])).to(device)


def _average_rows(rows: Tensor, ranges: Sequence[range]) -> Tensor:
    """Return the float32 mean of each range of rows."""
    lengths = np.array([len(row_range) for row_range in ranges])
    owners = torch.from_numpy(np.arange(len(ranges)).repeat(lengths)).to(rows.device)
    selected = rows.index_select(0, _list_rows(ranges, rows.device)).float()
    sums = selected.new_zeros(len(ranges), rows.shape[1]).index_add(0, owners, selected)
    return sums / torch.from_numpy(lengths).to(rows.device)[:, None]
