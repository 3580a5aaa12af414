"""The forward pass of BERT and DeBERTa-v3, from their published weights. Inference and training share it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from grading.engine.attention import AttentionPlan
from grading.engine.linear_layers import ComputeBackend, LayerFactory
from grading.engine.types import ModelLoadError


@contextmanager
def report_load_errors(directory: Path) -> Iterator[None]:
    """Raise any error as `ModelLoadError`, so that it is not attributed to the answer that is being marked."""
    try:
        yield
    except Exception as error:
        raise ModelLoadError(f"The model in {directory} could not be loaded: {error!r}") from error


class PretrainedWeights:
    """A model's files. Tensors are memory-mapped, so only those that are read take memory."""

    def __init__(self, directory: Path, backend: ComputeBackend) -> None:
        self.config = json.loads((directory / "config.json").read_text(encoding="utf-8"))
        self.has_relative_positions = self.config.get("relative_attention", False)
        self._backend = backend
        self._file = safe_open(directory / "model.safetensors", "pt")

    def __getitem__(self, name: str) -> Tensor:
        return self._file.get_tensor(f"deberta.{name}" if self.has_relative_positions else name)

    def load_tensor(self, name: str) -> Tensor:
        return self[name].to(self._backend.device, self._backend.dtype, copy=True)

    def join_linear(self, *names: str) -> tuple[Tensor, Tensor]:
        """Return the weight and bias of one layer whose output is that of all the named ones side by side."""
        weight, bias = (torch.cat([self[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
        return weight, bias


class LayerNorm:
    def __init__(self, weights: PretrainedWeights, name: str) -> None:
        self._weight, self._bias = (weights.load_tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        self._epsilon = weights.config["layer_norm_eps"]

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.layer_norm(rows, self._weight.shape, self._weight, self._bias, self._epsilon)


class EncoderLayer:
    def __init__(self, weights: PretrainedWeights, index: int, factory: LayerFactory, positions: Tensor | None) -> None:
        prefix, suffix = f"encoder.layer.{index}", "_proj" if weights.has_relative_positions else ""
        attention = weights.join_linear(
            *(f"{prefix}.attention.self.{part}{suffix}" for part in ("query", "key", "value"))
        )
        self._shape = (3, weights.config["num_attention_heads"], -1)
        self._project = factory.build_linear(f"{index}.attention", *attention)
        # DeBERTa projects its table of relative positions with the same weights as the tokens.
        self._get_position_projections = (
            None if positions is None else factory.build_constant(f"{index}.attention", *attention, positions)
        )
        self._merge_heads, self._expand, self._contract = (
            factory.build_linear(f"{index}.{name}", *weights.join_linear(f"{prefix}.{name}.dense"))
            for name in ("attention.output", "intermediate", "output")
        )
        self._attention_norm = LayerNorm(weights, f"{prefix}.attention.output")
        self._output_norm = LayerNorm(weights, f"{prefix}.output")

    def __call__(self, rows: Tensor, plan: AttentionPlan) -> Tensor:
        get_positions = self._get_position_projections
        position_projections = get_positions().unflatten(1, self._shape) if get_positions else None
        attended = plan.attend(self._project(rows).unflatten(1, self._shape), position_projections)
        rows = self._attention_norm(rows + self._merge_heads(attended))
        return self._output_norm(rows + self._contract(self._expand(rows, gelu=True)))


class Encoder:
    """The embeddings and the lowest `layer_count` layers of the model in `directory`."""

    def __init__(self, directory: Path, factory: LayerFactory, layer_count: int) -> None:
        self.backend = factory.backend
        weights = PretrainedWeights(directory, self.backend)
        self.width: int = weights.config["hidden_size"]
        # Mapped separately, so that the rest of the file is unmapped once it has been read.
        self._word_embeddings = PretrainedWeights(directory, self.backend)["embeddings.word_embeddings.weight"]
        self._norm = LayerNorm(weights, "embeddings")
        self._absolute_positions = relative_positions = None
        if weights.has_relative_positions:
            relative_positions = LayerNorm(weights, "encoder")(weights.load_tensor("encoder.rel_embeddings.weight"))
        else:
            token_type = weights["embeddings.token_type_embeddings.weight"][0]
            self._absolute_positions = weights["embeddings.position_embeddings.weight"] + token_type
        self.layers = [EncoderLayer(weights, index, factory, relative_positions) for index in range(layer_count)]

    def embed_tokens(self, texts: Sequence[Sequence[int]]) -> Tensor:
        """Return a row for each token of each text, in order."""
        rows = self._word_embeddings[torch.tensor([token for text in texts for token in text])]
        if self._absolute_positions is not None:
            rows = rows + torch.cat([self._absolute_positions[: len(text)] for text in texts])
        return self._norm(rows.to(self.backend.device).to(self.backend.dtype))
