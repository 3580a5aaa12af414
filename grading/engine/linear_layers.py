"""Dense layers, in the quickest form that this computer has."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class ComputeBackend:
    device: str
    dtype: torch.dtype
    # oneDNN keeps weights in the order that it reads them, and fuses what follows the product.
    onednn: bool
    # Whether dense layers multiply in 8-bit integers.
    uses_int8: bool = False


def select_backend() -> ComputeBackend:
    if torch.cuda.is_available():
        return ComputeBackend("cuda", torch.float32, onednn=False)
    # oneDNN and torch each keep code for a thousand shapes of input, which takes half a gigabyte and saves no time.
    for setting in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(setting, "64")
    abilities = torch.cpu.get_capabilities()
    onednn = torch.backends.mkldnn.is_available() and abilities["architecture"] == "x86_64"
    bfloat16 = onednn and abilities.get("avx512_bf16") and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    if bfloat16:
        return ComputeBackend("cpu", torch.bfloat16, onednn)
    return ComputeBackend("cpu", torch.float32, onednn, uses_int8=onednn and bool(abilities.get("avx2")))


class Linear(Protocol):
    def __call__(self, rows: Tensor, *, gelu: bool = False) -> Tensor: ...


class LayerFactory:
    """Builds an encoder's dense layers for inference, with the updates of `adapter` merged into their weights."""

    def __init__(self, backend: ComputeBackend, adapter: Mapping[str, Tensor] | None = None) -> None:
        self.backend, self.adapter = backend, adapter or {}

    def build_linear(self, name: str, weight: Tensor, bias: Tensor) -> Linear:
        weight = self._merge_update(name, weight)
        return Int8Linear(weight, bias) if self.backend.uses_int8 else FloatLinear(weight, bias, self.backend)

    def build_constant(self, name: str, weight: Tensor, bias: Tensor, rows: Tensor) -> Callable[[], Tensor]:
        """Return a function that gives the layer's output for `rows`, which is never quantized."""
        output = FloatLinear(self._merge_update(name, weight), bias, self.backend)(rows)
        return lambda: output

    def _merge_update(self, name: str, weight: Tensor) -> Tensor:
        if f"{name}.up" not in self.adapter:
            return weight
        return torch.addmm(weight.float(), self.adapter[f"{name}.up"].float(), self.adapter[f"{name}.down"].float())


class FloatLinear:
    def __init__(self, weight: Tensor, bias: Tensor, backend: ComputeBackend) -> None:
        self._onednn = backend.onednn
        self._weight = weight.to(backend.device, backend.dtype)
        self._bias = bias.to(backend.device, backend.dtype, copy=True)
        if self._onednn:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, 512)

    def __call__(self, rows: Tensor, *, gelu: bool = False) -> Tensor:
        if self._onednn:
            return torch.ops.mkldnn._linear_pointwise(
                rows, self._weight, self._bias, "gelu" if gelu else "none", [], "none"
            )
        product = functional.linear(rows, self._weight, self._bias)
        return functional.gelu(product) if gelu else product


class Int8Linear:
    """Twice as quick as float32. It fits itself to the first rows that it is given, so those must be a fixed sample.

    A few inputs are far larger than the rest, and would leave them no precision. So each is centred, and shares its
    size with its weights, as in SmoothQuant (Xiao et al. 2023). Each row has its own scale, so none affects another.
    """

    # AVX2 adds two products in 16 bits, which weights that went up to 127 would overflow too often.
    LARGEST_WEIGHT = 100
    ZERO = 128

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight, self._bias = weight, bias
        self._is_fitted = False

    def __call__(self, rows: Tensor, *, gelu: bool = False) -> Tensor:
        if not self._is_fitted:
            self._fit(rows)
        rows = torch.addcmul(self._shift, rows, self._gain)
        step = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-9) / 127
        whole = rows.mul_(1 / step).add_(self.ZERO + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, self.ZERO, self._weight, self._steps, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        torch.addcmul(self._bias, product, step, out=product)
        return torch.ops.aten.gelu_(product) if gelu else product

    def _fit(self, rows: Tensor) -> None:
        weight = self._weight.float()
        spread, centre = torch.std_mean(rows, dim=0)
        # An input that is quiet in the sample may not be in another text.
        self._gain = (weight.square().mean(0).sqrt().clamp(min=1e-6) / (spread + spread.mean())).sqrt()
        self._shift, self._bias = -centre * self._gain, self._bias + weight @ centre
        weight = weight / self._gain
        self._steps = weight.abs().amax(1).clamp(min=1e-9) / self.LARGEST_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._weight = torch.ops.onednn.qlinear_prepack((weight / self._steps[:, None]).round().to(torch.int8), None)
        self._is_fitted = True
