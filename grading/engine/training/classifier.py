"""The network: an encoder, pooling, dropout and one linear layer."""

from collections.abc import Sequence
from typing import Any

import torch

from grading.engine.training.batches import model_inputs, passes
from grading.engine.training.meter import Meter
from grading.engine.training.recipe import Pooling, Recipe
from grading.engine.training.windows import Reading, Window
from grading.engine.types import ModelsUnavailable


class Classifier(torch.nn.Module):
    def __init__(self, encoder: Any, recipe: Recipe) -> None:
        super().__init__()
        if recipe.pooling is Pooling.POOLER and getattr(encoder, "pooler", None) is None:
            raise ModelsUnavailable("This base model has no summary of its own (pooler). Choose another pooling.")
        self.encoder = encoder.requires_grad_(not recipe.frozen_encoder)
        self.pooling = recipe.pooling
        self.dropout = torch.nn.Dropout(recipe.dropout)
        self.head = torch.nn.Linear(encoder.config.hidden_size, 1)

    @property
    def device(self) -> torch.device:
        return self.head.weight.device

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """A logit for each window."""
        inputs = model_inputs(windows, self.encoder)
        summary = self._pool(self.encoder(**inputs), padding=inputs["attention_mask"].unsqueeze(-1) == 0)
        return self.head(self.dropout(summary)).squeeze(-1).float()

    def score(self, readings: Sequence[Reading], meter: Meter) -> list[float]:
        """A concept is present if any window shows it, so a pair's logit is that of its best window."""
        logits = self.score_windows([window for reading in readings for window in reading.windows], meter)
        return [max(logits[window] for window in reading.windows) for reading in readings]

    @torch.no_grad()
    def score_windows(self, windows: Sequence[Window], meter: Meter) -> dict[Window, float]:
        self.eval()
        different = list(dict.fromkeys(windows))
        logits: dict[Window, float] = {}
        for positions in passes(different, self.device):
            group = [different[i] for i in positions]
            logits.update(zip(group, self(group).tolist(), strict=True))
            meter.advance(len(group) / len(different))
        return logits

    def _pool(self, output: Any, padding: torch.Tensor) -> torch.Tensor:
        states = output.last_hidden_state
        match self.pooling:
            case Pooling.POOLER:
                return output.pooler_output
            case Pooling.CLS:
                return states[:, 0]
            case Pooling.MEAN:
                return states.masked_fill(padding, 0).sum(1) / (~padding).sum(1)
            case Pooling.MIN:
                return states.masked_fill(padding, torch.inf).amin(1)
            case Pooling.MAX:
                return states.masked_fill(padding, -torch.inf).amax(1)
