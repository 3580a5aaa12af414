"""A course's adapters as a flat directory: a whole adapter for each model that was trained, a card and checksums."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from grading.engine.adapter import Adapter, save_adapter
from grading.engine.shipped_adapters import MODELS
from grading.engine.training.checksums import verify_checksums, write_checksums
from grading.engine.training.file_names import CARD
from grading.engine.training.report import Report
from grading.engine.types import ModelsUnavailable


def save_adapters(adapters: Mapping[str, Adapter], report: Report, directory: Path) -> None:
    """Write `adapters`, which is keyed like `MODELS`."""
    directory.mkdir(parents=True, exist_ok=True)
    for name, adapter in adapters.items():
        save_adapter(adapter, directory / _get_file_name(name))
    card = {"base_models": {name: _identify_base_model(name) for name in adapters}, "report": asdict(report)}
    (directory / CARD).write_text(json.dumps(card, indent=1), encoding="utf-8")
    write_checksums(directory, [CARD, *map(_get_file_name, adapters)])


def load_adapter_paths(directory: Path) -> dict[str, Path]:
    """Return the adapters' files by model name. Raise `ModelsUnavailable` if one is damaged or fits another model."""
    verify_checksums(directory, [CARD])
    base_models = json.loads((directory / CARD).read_bytes())["base_models"]
    verify_checksums(directory, map(_get_file_name, base_models))
    for name, base_model in base_models.items():
        if base_model != _identify_base_model(name):
            raise ModelsUnavailable(
                f"The trained model in {directory} needs {base_model}, which this release does not use. "
                "Train a new version, or activate another."
            )
    return {name: directory / _get_file_name(name) for name in base_models}


def _get_file_name(model_name: str) -> str:
    return f"{model_name}.safetensors"


def _identify_base_model(model_name: str) -> str:
    return f"{MODELS[model_name].name}@{MODELS[model_name].revision}"
