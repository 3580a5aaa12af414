"""The checksums of a tuned model's files."""

import json
from collections.abc import Iterable
from pathlib import Path

from grading.engine.downloads import sha256
from grading.engine.training.file_names import CHECKSUMS
from grading.engine.types import ModelsUnavailable


def write_checksums(directory: Path, file_names: Iterable[str]) -> None:
    checksums = {name: sha256(directory / name) for name in file_names}
    (directory / CHECKSUMS).write_text(json.dumps(checksums, indent=1), encoding="utf-8")


def verify_checksums(directory: Path, file_names: Iterable[str]) -> None:
    """Raise `ModelsUnavailable` unless each of `file_names` matches its stored checksum."""

    def build_error(name: str) -> ModelsUnavailable:
        return ModelsUnavailable(
            f"The trained model in {directory} can't be used: {name} is missing or damaged. "
            "Restore it from a backup, or activate another version."
        )

    try:
        stored = json.loads((directory / CHECKSUMS).read_bytes())
        checksums = {name: stored[name] for name in file_names}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise build_error(CHECKSUMS) from error
    for name, expected in checksums.items():
        if not (directory / name).is_file() or sha256(directory / name) != expected:
            raise build_error(name)
