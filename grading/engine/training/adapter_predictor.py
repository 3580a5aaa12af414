"""Marking with a course's adapters."""

from collections.abc import Sequence
from pathlib import Path

from grading.engine.predictor import ConceptPredictor, select_model
from grading.engine.training.adapter_storage import load_adapter_paths
from grading.engine.types import Pair, Prediction, Predictor, Progress


class TunedAdapterPredictor:
    """Pairs for a model that has no adapter in `directory` go to `standard`, so that model is loaded only once."""

    def __init__(self, directory: Path, standard: Predictor, version: str, models: Path | None = None) -> None:
        self.version = version
        adapter_paths = load_adapter_paths(directory)
        self._tuned_model_names = set(adapter_paths)
        self._tuned, self._standard = ConceptPredictor(models, adapter_paths), standard

    def predict(self, pairs: Sequence[Pair], progress: Progress | None = None) -> list[Prediction]:
        tuned_pairs: list[Pair] = []
        standard_pairs: list[Pair] = []
        for pair in pairs:
            (tuned_pairs if select_model(pair) in self._tuned_model_names else standard_pairs).append(pair)
        predictions = dict(zip(tuned_pairs, self._tuned.predict(tuned_pairs, progress), strict=True))
        predictions.update(zip(standard_pairs, self._standard.predict(standard_pairs, progress), strict=True))
        return [predictions[pair] for pair in pairs]
