"""The standard engine on tiny random models, and model-written decisions to fine-tune it on."""

import random
from functools import partial

import torch

from grading.engine import downloads
from grading.engine.adapter import Adapter, Architecture, save_adapter
from grading.engine.calibration import Calibration
from grading.engine.shipped_adapters import ADAPTER_PATHS, MODELS
from grading.engine.training import adapter_pipeline
from grading.engine.training.adapter_trainer import AdapterConfig, AdapterTrainer
from grading.engine.training.examples import Example
from grading.engine.types import Pair
from tests.grading.engine.tiny_models import save_tiny_deberta

ARCHITECTURE = Architecture(layer_count=3, lower_layer_count=1)
HYPERPARAMETERS = adapter_pipeline.Hyperparameters(trained_layer_count=2, epoch_count=6, learning_rate=0.01)
ENGLISH_QUESTION, GERMAN_QUESTION = "why is the dough rising", "warum geht der Teig auf"


def install_tiny_engine(models_directory, monkeypatch):
    """Save a model and a shipped adapter for each name in `MODELS`, and make the engine use them."""
    monkeypatch.setattr(downloads, "files_wanting", lambda model, models: [])
    fine_tune = partial(adapter_pipeline.fine_tune_adapters, hyperparameters=HYPERPARAMETERS)
    monkeypatch.setattr(adapter_pipeline, "fine_tune_adapters", fine_tune)
    for name, model in MODELS.items():
        model_directory = save_tiny_deberta(models_directory / model.name)
        monkeypatch.setitem(ADAPTER_PATHS, name, models_directory / f"{name}.safetensors")
        save_random_adapter(model_directory, ADAPTER_PATHS[name], seed=0)
    return models_directory


def save_random_adapter(model_directory, path, seed):
    tensors = AdapterTrainer(model_directory, AdapterConfig(ARCHITECTURE, rank=4), {}, seed).export_adapter()
    tensors = {name: tensor + 0.1 * torch.randn_like(tensor) for name, tensor in tensors.items()}
    save_adapter(Adapter(tensors, ARCHITECTURE, Calibration(1.0, -3.0, 3.0)), path)


def build_examples(count, question=ENGLISH_QUESTION, seed=0):
    """Return decisions in which the concept is present exactly when the answer has "yeast"."""
    rng, examples = random.Random(seed), []
    for index in range(count):
        is_present = index % 2 == 0
        filler = " ".join(rng.choices(["flour", "water", "oven", "gas", "makes"], k=4))
        sentences = rng.sample([f"{filler}.", "yeast rises." if is_present else "salt rises."], 2)
        examples.append(Example(Pair(question, "yeast makes gas", " ".join(sentences)), is_present, is_present))
    return examples
