"""The two methods, from the page to the predictor."""

from dataclasses import asdict
from unittest.mock import Mock

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from grading.engine.training.recipe import Recipe
from grading.fine_tuning import training
from grading.models import Suggestion, Training
from grading.suggesting import model_loader
from tests.grading.engine.tiny_engine import build_examples, install_tiny_engine
from tests.tiny_bert import build_tiny_bert

EXAMPLES = build_examples(60)


@pytest.fixture(autouse=True)
def decisions(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path / "tuned"
    settings.STORAGES = {**settings.STORAGES, "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"}}
    monkeypatch.setattr(training, "examples", lambda course: EXAMPLES)
    yield
    model_loader._load_tuned_predictor.cache_clear()


def test_start_training_default_continues_adapter_without_base_model(
    course, salt, tutor, work, settings, tmp_path, monkeypatch
):
    settings.MODELS_DIR = install_tiny_engine(tmp_path / "models", monkeypatch)
    monkeypatch.setattr("grading.engine.training.training.locate", Mock(side_effect=AssertionError))

    tutor.post("training", course, method="adapter")
    work()
    page = tutor.post("training-activate", course, 1)
    work()

    version = Training.objects.get()
    assert f"It learned from {version.report['training_decisions']} decisions." in page.text
    assert "CONC, pooler" not in page.text
    assert (version.folder / "english.safetensors").exists()
    assert set(Suggestion.objects.values_list("engine", flat=True)) == {"version 1 on fake"}


def test_start_training_recipe_form_trains_base_model(course, salt, tutor, work, settings, tmp_path):
    settings.TUNING_BASE_MODEL = str(build_tiny_bert(tmp_path / "bert", [each.pair.answer for each in EXAMPLES]))
    page = tutor.get("training", course)

    tutor.send(page, epochs=1)
    work()
    page = tutor.post("training-activate", course, 1)
    work()

    assert "CONC, pooler, undersample, 1 epoch" in page.text
    assert "was best after epoch 1" in page.text
    assert set(Suggestion.objects.values_list("engine", flat=True)) == {"version 1 on fake"}


@pytest.mark.django_db(transaction=True)
def test_migration_existing_training_keeps_the_papers_method(course, tutor):
    course.trainings.create(by=tutor.user, number=1, options=asdict(Recipe(epochs=3)))
    latest = MigrationExecutor(connection).loader.graph.leaf_nodes()

    MigrationExecutor(connection).migrate([("grading", "0007_suggestion_refresh_and_error_estimate")])
    MigrationExecutor(connection).migrate(latest)

    version = Training.objects.get()
    assert (version.method, version.recipe) == ("paper", Recipe(epochs=3))
