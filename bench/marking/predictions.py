"""The standard predictor's output, cached on disk by its version, so that a simulation can be rerun in seconds."""

import pickle
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from grading.engine.predictor import ConceptPredictor
from grading.engine.shipped_adapters import ADAPTER_PATHS, compute_version
from grading.engine.types import Pair, Prediction

CACHE_DIRECTORY = Path(__file__).parents[1] / "cache"


def predict_with_cache(set_name: str, pairs: Sequence[Pair]) -> list[Prediction]:
    """Delete `bench/cache` after changing any code that the predictor runs."""
    path = CACHE_DIRECTORY / f"{set_name}.{compute_version(ADAPTER_PATHS.values())}.pickle"
    predictions: dict[Pair, Prediction] = pickle.loads(path.read_bytes()) if path.exists() else {}
    if missing := [pair for pair in pairs if pair not in predictions]:
        predictions |= zip(missing, _load_predictor().predict(missing), strict=True)
        CACHE_DIRECTORY.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(predictions))
    return [predictions[pair] for pair in pairs]


_load_predictor = cache(ConceptPredictor)
