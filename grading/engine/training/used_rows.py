"""Training only the word embeddings that occur.

The table is over half of multilingual BERT, and a course uses a few rows in a hundred. The rest get no gradient,
yet the optimiser would still read and write them at every step.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch


class UsedRows(torch.nn.Module):
    def __init__(self, table: torch.Tensor, ids: torch.Tensor) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(table.detach()[ids], requires_grad=table.requires_grad)
        # An id that was not announced points past the end, and so fails aloud.
        self.row_of_id = torch.full((len(table),), len(ids), device=table.device)
        self.row_of_id[ids] = torch.arange(len(ids), device=table.device)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.embedding(self.row_of_id[ids], self.weight)


@contextmanager
def only_used_rows(encoder: Any, used: set[int]) -> Iterator[None]:
    table = encoder.get_input_embeddings()
    ids = torch.tensor(sorted(used), device=table.weight.device)
    rows = UsedRows(table.weight, ids)
    encoder.set_input_embeddings(rows)
    try:
        yield
    finally:
        with torch.no_grad():
            table.weight[ids] = rows.weight
        encoder.set_input_embeddings(table)
