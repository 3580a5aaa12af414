"""Attention over texts whose token states are rows of one matrix.

Dense layers run on those rows with no padding. Only attention pads, and only among texts of similar length.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

# DeBERTa-v3's relative positions: distances up to half of POSITION_BUCKETS have a bucket each, and the rest share
# buckets on a logarithmic scale up to MAX_DISTANCE.
POSITION_BUCKETS, MAX_DISTANCE = 256, 512
# By device type: how many padded query-key pairs cost less than the overhead of one more group.
PADDING_BUDGETS = {"cpu": 6_000, "cuda": 1_000_000}


@dataclass(frozen=True)
class Segment:
    """Rows that attend to each other and to `context`, which stands before them and does not attend to them."""

    rows: range
    context: tuple[range, ...] = ()

    @property
    def key_count(self) -> int:
        return len(self.rows) + sum(map(len, self.context))


class SegmentGroup:
    """Segments padded on the left to one size, so that a query's distance from a key is the same in all of them."""

    def __init__(self, segments: Sequence[Segment], device: str) -> None:
        query_count = max(len(segment.rows) for segment in segments)
        key_count = max(segment.key_count for segment in segments)
        key_rows = np.full((len(segments), key_count), -1)
        self.output_rows = np.full((len(segments), query_count), -1)
        for index, segment in enumerate(segments):
            ranges = [*segment.context, segment.rows]
            key_rows[index, -segment.key_count :] = np.concatenate([np.arange(r.start, r.stop) for r in ranges])
            self.output_rows[index, -len(segment.rows) :] = segment.rows
        self.key_rows = key_rows.clip(0)
        self.query_rows = self.key_rows[:, -query_count:]
        self._is_padding = torch.from_numpy(key_rows < 0).to(device)[:, None, None, :]
        buckets = compute_buckets(np.arange(key_count - query_count, key_count)[:, None] - np.arange(key_count))
        self._bucket_range = slice(int(buckets.min()), int(buckets.max()) + 1)
        self._buckets = torch.from_numpy(buckets - buckets.min()).to(device)

    def attend(self, query: Tensor, key: Tensor, value: Tensor, positions: Sequence[Tensor] | None) -> Tensor:
        """Return a row for each entry of `output_rows`. The tensors have shape (padded row, head, width)."""
        query, key, value = (
            rows.unflatten(0, (len(self.key_rows), -1)).transpose(1, 2) for rows in (query, key, value)
        )
        if positions is None:
            bias, scale = ~self._is_padding, query.shape[-1] ** -0.5
        else:
            scale = (3 * query.shape[-1]) ** -0.5
            position_query, position_key = (table[self._bucket_range] * scale for table in positions)
            buckets = self._buckets.expand(*query.shape[:2], -1, -1)
            bias = torch.einsum("bhtw,rhw->bhtr", query, position_key).gather(3, buckets)
            bias = bias + torch.einsum("bhtw,rhw->bhtr", key, position_query).gather(3, buckets.mT).mT
            bias = bias.masked_fill(self._is_padding, -1e4)
        attended = functional.scaled_dot_product_attention(query, key, value, bias, scale=scale)
        return attended.transpose(1, 2).flatten(2).flatten(0, 1)


class RowSelector:
    """Selects each group's rows in one operation, whose gradient is then one tensor and not one for each group."""

    def __init__(self, indexes_by_group: Sequence[NDArray], device: str) -> None:
        self._sizes = [indexes.size for indexes in indexes_by_group]
        self._indexes = torch.from_numpy(np.concatenate([indexes.ravel() for indexes in indexes_by_group])).to(device)

    def __call__(self, rows: Tensor) -> Sequence[Tensor]:
        return rows.index_select(0, self._indexes).split(self._sizes)


class AttentionPlan:
    """Which rows attend to which. `segments` must cover each row exactly once."""

    def __init__(self, segments: Sequence[Segment], device: str) -> None:
        self._groups = [SegmentGroup(group, device) for group in _group_by_size(segments, PADDING_BUDGETS[device])]
        output_rows = np.concatenate([group.output_rows.ravel() for group in self._groups])
        padding_count = int((output_rows < 0).sum())
        self._row_order = torch.from_numpy(output_rows.argsort()[padding_count:]).to(device)
        self._select_queries = RowSelector([group.query_rows for group in self._groups], device)
        self._select_keys = RowSelector([group.key_rows for group in self._groups], device)

    def attend(self, projections: Tensor, position_projections: Tensor | None) -> Tensor:
        """Return the attention output of each row.

        `projections` has shape (row, 3, head, width), for queries, keys and values. `position_projections` is the same
        for each bucket, or None for a model with absolute positions.
        """
        queries, keys, values = projections.unbind(1)
        positions = None if position_projections is None else position_projections.unbind(1)[:2]
        selected = self._select_queries(queries), self._select_keys(keys), self._select_keys(values)
        attended = [
            group.attend(query, key, value, positions)
            for group, query, key, value in zip(self._groups, *selected, strict=True)
        ]
        return torch.cat(attended).index_select(0, self._row_order)


def compute_buckets(distances: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the row of the relative position table for each distance from a query back to a key."""
    exact = POSITION_BUCKETS // 2
    growth = np.log(np.abs(distances).clip(exact) / exact) / math.log((MAX_DISTANCE - 1) / exact)
    far = (np.ceil(growth * (exact - 1)).astype(np.int64) + exact) * np.sign(distances)
    return (np.where(np.abs(distances) <= exact, distances, far) + POSITION_BUCKETS).clip(0, 2 * POSITION_BUCKETS - 1)


def _group_by_size(segments: Sequence[Segment], padding_budget: int) -> Iterator[list[Segment]]:
    group: list[Segment] = []
    query_count = key_count = used_area = 0
    for segment in sorted(segments, key=lambda segment: (len(segment.rows) // 8, segment.key_count), reverse=True):
        area = len(segment.rows) * segment.key_count
        query_count, key_count = max(query_count, len(segment.rows)), max(key_count, segment.key_count)
        if group and (len(group) + 1) * query_count * key_count - used_area - area > padding_budget:
            yield group
            group, query_count, key_count, used_area = [], len(segment.rows), segment.key_count, 0
        group.append(segment)
        used_area += area
    yield group
