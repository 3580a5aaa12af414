"""Grouping windows so that little work goes on padding."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from grading.engine.training.hardware import tokens_at_once
from grading.engine.training.windows import Window

BATCH_SIZE = 16


def shuffled_batches(lengths: Sequence[int], chance: random.Random) -> list[list[int]]:
    """Positions, a batch for each step. Lengths are only roughly sorted, so that batches differ between epochs."""
    order = sorted(range(len(lengths)), key=lambda i: lengths[i] * chance.uniform(0.85, 1.15))
    batches = [order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE)]
    chance.shuffle(batches)
    return batches


def passes(windows: Sequence[Window], device: torch.device) -> Iterator[list[int]]:
    """Positions, in groups that each fit one pass through the encoder."""
    group: list[int] = []
    for position in sorted(range(len(windows)), key=lambda i: len(windows[i])):
        if group and (len(group) + 1) * len(windows[position]) > tokens_at_once(device):
            yield group
            group = []
        group.append(position)
    if group:
        yield group


def model_inputs(windows: Sequence[Window], model: Any) -> dict[str, torch.Tensor]:
    longest = max(map(len, windows))

    def padded(rows: list[tuple[int, ...]], filler: int) -> torch.Tensor:
        return torch.tensor([row + (filler,) * (longest - len(row)) for row in rows], device=model.device)

    inputs = {
        "input_ids": padded([window.ids for window in windows], padding_id(model)),
        "attention_mask": padded([(1,) * len(window) for window in windows], 0),
    }
    if getattr(model.config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = padded([window.segments for window in windows], 0)
    return inputs


def padding_id(model: Any) -> int:
    return model.config.pad_token_id or 0
