import pytest

from grading.engine.types import ModelsUnavailable
from grading.fine_tuning import tuned_files
from grading.suggesting import model_loader
from tutormark.jobs import storage

MODEL = {"model.safetensors": bytes(range(256)), "empty.json": b"", "checksums.json": b"new"}


@pytest.fixture
def folders(db, settings, tmp_path, monkeypatch):
    """One version's folder on the host that trained it, and on another."""
    settings.STORAGES = {**settings.STORAGES, "default": {"BACKEND": "tutormark.jobs.storage.DatabaseStorage"}}
    monkeypatch.setattr(storage, "PIECE", 100)
    here, there = tmp_path / "here" / "1", tmp_path / "there" / "1"
    write(here, MODEL)
    return here, there


def write(folder, files):
    folder.mkdir(parents=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)


def read(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_another_host_gets_the_model_in_place_of_a_stale_copy(folders):
    here, there = folders
    write(there, {"model.safetensors": b"from before a restore", "checksums.json": b"old"})
    write(here.with_name("10"), {"other.json": b"another version"})
    tuned_files.share(here.with_name("10"))
    tuned_files.share(here)
    tuned_files.fetch(there)
    assert read(there) == MODEL
    assert storage.DatabaseStorage().listdir("") == (["1", "10"], [])


def test_a_forgotten_model_is_gone_for_every_host(folders):
    here, there = folders
    tuned_files.share(here)
    tuned_files.forget(here)
    assert not here.exists()
    with pytest.raises(ModelsUnavailable, match="files are missing"):
        tuned_files.fetch(there)


def test_a_host_drops_its_copy_of_a_version_that_was_deleted_elsewhere(course, tutor, predictor, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    kept, deleted = (course.trainings.create(by=tutor.user, number=each, is_deleted=each == 2) for each in (1, 2))
    for version in (kept, deleted):
        write(version.folder, MODEL)
    model_loader.load_predictor(None)
    assert list(tmp_path.iterdir()) == [kept.folder]


def test_on_one_machine_nothing_is_copied(settings, tmp_path):
    settings.STORAGES = {**settings.STORAGES, "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"}}
    settings.MEDIA_ROOT = tmp_path
    write(tmp_path / "1", MODEL)
    tuned_files.share(tmp_path / "1")
    tuned_files.fetch(tmp_path / "1")
    assert read(tmp_path / "1") == MODEL
