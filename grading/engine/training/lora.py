"""Low-rank updates to an encoder's dense layers (Hu et al. 2021), in trainable form."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from grading.engine.linear_layers import ComputeBackend, LayerFactory, Linear


class TrainableLayerFactory(LayerFactory):
    """Builds layers that add `up @ down` to their frozen weights.

    `parameters` starts as a copy of `adapter`, and gains an update of `rank` for each layer that has none. The layers
    below `frozen_layer_count` get their update merged instead, so that no gradient passes through them.
    """

    def __init__(self, device: str, adapter: Mapping[str, Tensor], rank: int, frozen_layer_count: int = 0) -> None:
        super().__init__(ComputeBackend(device, torch.float32, onednn=False), adapter)
        self.rank, self.frozen_layer_count = rank, frozen_layer_count
        self.parameters: dict[str, Tensor] = {}

    def build_linear(self, name: str, weight: Tensor, bias: Tensor) -> Linear:
        if self._is_frozen(name):
            return super().build_linear(name, weight, bias)
        # Autocast computes in bfloat16 on a GPU, and would otherwise convert the weights at every step.
        dtype = torch.bfloat16 if self.backend.device == "cuda" else torch.float32
        down = self.add_parameter(f"{name}.down", torch.randn(self.rank, weight.shape[1]) / math.sqrt(weight.shape[1]))
        up = self.add_parameter(f"{name}.up", torch.zeros(len(weight), self.rank))
        weight, bias = weight.to(self.backend.device, dtype), bias.to(self.backend.device, dtype)

        def apply_layer(rows: Tensor, *, gelu: bool = False) -> Tensor:
            output = torch.addmm(functional.linear(rows, weight, bias), functional.linear(rows, down), up.T)
            return functional.gelu(output) if gelu else output

        return apply_layer

    def build_constant(self, name: str, weight: Tensor, bias: Tensor, rows: Tensor) -> Callable[[], Tensor]:
        if self._is_frozen(name):
            return super().build_constant(name, weight, bias, rows)
        frozen_output = functional.linear(rows, weight.to(rows), bias.to(rows))
        return partial(self._add_update, name, frozen_output, rows)

    def add_parameter(self, name: str, initial_value: Tensor) -> Tensor:
        value = self.adapter.get(name, initial_value).to(self.backend.device, torch.float32, copy=True)
        self.parameters[name] = value.requires_grad_()
        return value

    def _add_update(self, name: str, frozen_output: Tensor, rows: Tensor) -> Tensor:
        down, up = self.parameters[f"{name}.down"], self.parameters[f"{name}.up"]
        return torch.addmm(frozen_output, functional.linear(rows, down), up.T)

    def _is_frozen(self, name: str) -> bool:
        return int(name.partition(".")[0]) < self.frozen_layer_count
