"""The adapters in this package, by the name of the model that each applies to. This module does not import torch."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from grading.engine.downloads import ENGLISH, MULTILINGUAL

MODELS = {"english": ENGLISH, "multilingual": MULTILINGUAL}
ADAPTER_PATHS = {name: Path(__file__).with_name("adapters") / f"{name}.safetensors" for name in MODELS}


def compute_version(adapter_paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in adapter_paths)).hexdigest()[:12]
