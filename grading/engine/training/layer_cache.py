"""Running an encoder's frozen layers once for a batch that every epoch repeats."""

from collections.abc import Hashable
from functools import partial

from torch import Tensor

from grading.engine.attention import AttentionPlan
from grading.engine.encoder import Encoder

# About 100,000 tokens of a base model. Later batches are computed again in every epoch.
MAX_CACHE_BYTES = 150_000_000


class FrozenLayerCache:
    """Wraps the lowest `layer_count` layers of `encoder`. Set `batch_key` before each forward pass."""

    def __init__(self, encoder: Encoder, layer_count: int) -> None:
        self.batch_key: Hashable = None
        self._layers = encoder.layers[:layer_count]
        self._outputs: dict[Hashable, Tensor] = {}
        self._byte_count = 0
        for index in range(layer_count):
            encoder.layers[index] = partial(self._apply_layer, index)  # type: ignore[call-overload]

    def _apply_layer(self, index: int, rows: Tensor, plan: AttentionPlan) -> Tensor:
        is_last = index == len(self._layers) - 1
        if self.batch_key in self._outputs:
            # The network needs only the shape of the other layers' output.
            return self._outputs[self.batch_key].to(rows.dtype) if is_last else rows
        rows = self._layers[index](rows, plan)
        if is_last and self._byte_count < MAX_CACHE_BYTES:
            self._outputs[self.batch_key] = rows.half()
            self._byte_count += self._outputs[self.batch_key].nbytes
        return rows
