"""Loading the models. Only workers and `tutormark grade` call these, so the web process never imports torch."""

from functools import cache, lru_cache
from pathlib import Path

from django.conf import settings

from grading.engine.downloads import download_models
from grading.engine.types import Predictor, StandardPredictor
from grading.fine_tuning import tuned_files
from grading.models import Activation, Training
from grading.models.training import Method


@cache
def load_standard_predictor() -> StandardPredictor:
    """Downloads the models if they are missing. Raises `ModelsUnavailable`."""
    download_models(settings.MODELS_DIR)
    from grading.engine.predictor import ConceptPredictor

    return ConceptPredictor(settings.MODELS_DIR)


def active_training(course_id: int) -> Training | None:
    activation = Activation.objects.filter(course=course_id).select_related("training").order_by("pk").last()
    return activation.training if activation else None


def load_predictor(training: Training | None) -> Predictor:
    """A language model's version pre-marks with the standard predictor, and `second_reading` revises the result."""
    _drop_deleted_copies()
    if training is None or training.is_language_model:
        return load_standard_predictor()
    return _load_tuned_predictor(training.folder, training.number, training.method)


def _drop_deleted_copies() -> None:
    """Whoever deleted a version could not reach this host's copy of it."""
    if copies := [path.name for path in settings.MEDIA_ROOT.glob("*") if path.name.isdecimal()]:
        for deleted in Training.objects.filter(pk__in=copies, is_deleted=True):
            tuned_files.forget(deleted.folder)


@lru_cache(maxsize=1)
def _load_tuned_predictor(folder: Path, number: int, method: str) -> Predictor:
    tuned_files.fetch(folder)
    standard = load_standard_predictor()
    version = f"version {number} on {standard.version}"
    if method == Method.PAPER:
        from grading.engine.training.tuned import TunedPredictor

        return TunedPredictor(folder, standard, version)
    from grading.engine.training.adapter_predictor import TunedAdapterPredictor

    return TunedAdapterPredictor(folder, standard, version, settings.MODELS_DIR)
