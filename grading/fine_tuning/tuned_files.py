"""A version's files reach other hosts through Django's storage. On SQLite that is the very folder they are made in."""

import shutil
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files import File
from django.core.files.storage import default_storage

from grading.engine.training.file_names import CHECKSUMS
from grading.engine.types import ModelsUnavailable


def forget(folder: Path) -> None:
    for name in _stored(folder):
        default_storage.delete(f"{folder.name}/{name}")
    shutil.rmtree(folder, ignore_errors=True)


def share(folder: Path) -> None:
    for path in folder.iterdir():
        if not default_storage.exists(name := f"{folder.name}/{path.name}"):
            with path.open("rb") as file:
                default_storage.save(name, File(file))


def fetch(folder: Path) -> None:
    """Into this host's folder, unless that has the same model already."""
    names = _stored(folder)
    if CHECKSUMS not in names:
        raise ModelsUnavailable("This version's files are missing. Restore a backup, or activate another version.")
    with default_storage.open(f"{folder.name}/{CHECKSUMS}") as stored:
        if (folder / CHECKSUMS).exists() and (folder / CHECKSUMS).read_bytes() == stored.read():
            return
    folder.mkdir(parents=True, exist_ok=True)
    for name in sorted(names, key=lambda name: name == CHECKSUMS):
        # Whole or not at all, since another worker on this host may be reading it.
        with default_storage.open(f"{folder.name}/{name}") as stored:
            with NamedTemporaryFile(dir=folder, delete=False) as copy:
                shutil.copyfileobj(stored, copy)
            Path(copy.name).replace(folder / name)


def _stored(folder: Path) -> list[str]:
    try:
        return default_storage.listdir(folder.name)[1]
    except FileNotFoundError:
        return []
