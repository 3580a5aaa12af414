"""An adapter's file: low-rank updates and heads as safetensors, with their settings as JSON in its metadata."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from grading.engine.calibration import Calibration


@dataclass(frozen=True)
class Architecture:
    layer_count: int = 12
    # In these layers a concept and an answer do not attend to each other.
    lower_layer_count: int = 4


@dataclass(frozen=True)
class Adapter:
    tensors: Mapping[str, Tensor]
    architecture: Architecture
    calibration: Calibration


def load_adapter(path: Path) -> Adapter:
    with safe_open(path, "pt") as file:
        settings = json.loads(file.metadata()["settings"])
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    return Adapter(tensors, Architecture(**settings["architecture"]), Calibration(**settings["calibration"]))


def save_adapter(adapter: Adapter, path: Path) -> None:
    settings = {"architecture": asdict(adapter.architecture), "calibration": asdict(adapter.calibration)}
    save_file(dict(adapter.tensors), path, {"settings": json.dumps(settings)})
