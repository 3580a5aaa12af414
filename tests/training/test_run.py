"""Training a tiny random model, and reading with the adapter that results."""

from itertools import product

import numpy as np
import pytest
import torch

from grading.engine.adapter import Adapter, Architecture, load_adapter, save_adapter
from grading.engine.calibration import Calibration
from grading.engine.evidence import select_evidence
from grading.engine.linear_layers import ComputeBackend
from grading.engine.reader import PairReader
from grading.engine.tokenization import PairTokenizer
from grading.engine.training.adapter_trainer import AdapterConfig, AdapterTrainer
from grading.engine.types import Pair
from tests.grading.engine.tiny_models import embed_constant, save_tiny_deberta
from training.datasets import Label, LabeledAnswer
from training.encoding import ExampleEncoder
from training.run import Schedule, predict_logits, run_training

CONFIG = AdapterConfig(Architecture(layer_count=2, lower_layer_count=1), rank=4, learning_rate=0.02)
CONCEPT = "yeast makes gas"
TEXTS = [f"{first} rises. {second} makes." for first, second in product(["yeast", "salt", "flour", "water"], repeat=2)]
ANSWERS = [
    LabeledAnswer("tiny", "en", "why", text, (Label(CONCEPT, start >= 0, False, evidence),))
    for text in TEXTS
    for start in [text.find("yeast")]
    for evidence in [((start, start + 5),) if start >= 0 else ()]
]


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    return save_tiny_deberta(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def encoder(model_directory):
    return ExampleEncoder(PairTokenizer(model_directory))


@pytest.fixture(scope="module")
def trainer(model_directory, encoder, tmp_path_factory):
    trainer = AdapterTrainer(model_directory, CONFIG, {}, seed=0)
    assert run_training(trainer, encoder, ANSWERS, Schedule(30, 8), tmp_path_factory.mktemp("run") / "checkpoint")
    return trainer


@pytest.fixture(scope="module")
def reader(trainer, model_directory, tmp_path_factory):
    path = tmp_path_factory.mktemp("adapter") / "adapter.safetensors"
    save_adapter(Adapter(trainer.export_adapter(), CONFIG.architecture, Calibration()), path)
    return PairReader(
        model_directory, load_adapter(path), ComputeBackend("cpu", torch.float32, onednn=False), embed_constant
    )


def test_saved_adapter_merged_on_load_gives_the_trainers_logits(trainer, encoder, reader):
    logits = [reading.present_logit for reading in reader.read_pairs([Pair("why", CONCEPT, text) for text in TEXTS])]

    assert [logit > 0 for logit in logits] == ["yeast" in text for text in TEXTS]
    np.testing.assert_allclose(logits, predict_logits(trainer, encoder, ANSWERS), atol=0.1)


def test_trained_evidence_head_selects_the_labeled_sentence(reader):
    texts = ["yeast rises. salt makes.", "flour rises. yeast makes."]
    pairs = [Pair("why", CONCEPT, text) for text in texts]

    assert list(map(select_evidence, pairs, reader.read_pairs(pairs))) == [[(0, 12)], [(13, 25)]]


def test_reading_is_independent_of_the_other_pairs(reader):
    questions, concepts = ["why", "why not"], [CONCEPT, "salt", "oven water " * 200]
    answers = [TEXTS[1], f"  {TEXTS[1]}", "flour rises. " * 200 + "yeast makes."]
    pairs = [Pair(*texts) for texts in product(questions, concepts, answers)]

    for pair, together in zip(pairs, reader.read_pairs(pairs), strict=True):
        [alone] = reader.read_pairs([pair])
        assert together.present_logit == pytest.approx(alone.present_logit, abs=0.01)
        assert all(pair.answer[start:end].endswith(("rises.", "makes.")) for start, end in together.spans)


def test_run_training_resumed_after_each_step_equals_one_run(model_directory, encoder, tmp_path):
    schedule = Schedule(epoch_count=2, batch_size=8)
    whole = AdapterTrainer(model_directory, CONFIG, {}, seed=0)
    run_training(whole, encoder, ANSWERS, schedule, tmp_path / "whole")

    run_count, is_finished = 0, False
    while not is_finished:
        resumed = AdapterTrainer(model_directory, CONFIG, {}, seed=0)
        is_finished = run_training(resumed, encoder, ANSWERS, schedule, tmp_path / "resumed", deadline=0)
        run_count += 1

    assert run_count == 5
    torch.testing.assert_close(resumed.export_adapter(), whole.export_adapter())
