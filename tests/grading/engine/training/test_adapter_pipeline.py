import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import expit

from grading.engine.adapter import load_adapter
from grading.engine.linear_layers import select_backend
from grading.engine.predictor import ConceptPredictor
from grading.engine.reader import PairReader
from grading.engine.shipped_adapters import ADAPTER_PATHS, MODELS
from grading.engine.tokenization import PairTokenizer
from grading.engine.training import adapter_pipeline, layer_cache
from grading.engine.training.adapter_examples import MAX_BATCH_TOKENS, build_batches, encode_examples
from grading.engine.training.adapter_predictor import TunedAdapterPredictor
from grading.engine.training.examples import Example, NotEnoughDecisions, distinct
from grading.engine.training.meter import TOTAL
from grading.engine.training.report import measure
from grading.engine.training.splits import split
from grading.engine.types import BLANK, ModelsUnavailable, Pair
from tests.fake_predictor import FakePredictor
from tests.grading.engine.tiny_engine import (
    ENGLISH_QUESTION,
    GERMAN_QUESTION,
    HYPERPARAMETERS,
    build_examples,
    install_tiny_engine,
    save_random_adapter,
)
from tests.grading.engine.tiny_models import embed_constant

EXAMPLES = build_examples(100) + build_examples(6, GERMAN_QUESTION, seed=2)
NEW_EXAMPLES = build_examples(40, seed=1)
NEW_PAIRS = [example.pair for example in NEW_EXAMPLES]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield install_tiny_engine(tmp_path_factory.mktemp("models"), monkeypatch)


@pytest.fixture(scope="module")
def fine_tune(models):
    def run(directory, examples=EXAMPLES, progress=lambda done, total: None, **changes):
        hyperparameters = replace(HYPERPARAMETERS, **changes)
        return adapter_pipeline.fine_tune_adapters(
            examples, directory, ConceptPredictor(models), progress, models, hyperparameters=hyperparameters
        )

    return run


@pytest.fixture(scope="module")
def version(fine_tune, tmp_path_factory):
    """The directory, the report and the progress reports of one run."""
    directory, reports = tmp_path_factory.mktemp("version"), []
    return directory, fine_tune(directory, progress=lambda done, total: reports.append(done)), reports


def measure_predictor(predictor, examples):
    predictions = predictor.predict([example.pair for example in examples])
    return measure([example.present for example in examples], [prediction.present for prediction in predictions])


def load_reader(models, adapter_path):
    return PairReader(models / MODELS["english"].name, load_adapter(adapter_path), select_backend(), embed_constant)


def test_tuned_predictor_new_answers_beats_standard(models, version):
    standard = ConceptPredictor(models)
    tuned = TunedAdapterPredictor(version[0], standard, "v1", models)

    assert measure_predictor(standard, NEW_EXAMPLES).accuracy < 0.8
    assert measure_predictor(tuned, NEW_EXAMPLES).accuracy > 0.95


def test_report_held_out_figures_match_saved_and_current_models(models, version):
    directory, report, _ = version
    standard, splits = ConceptPredictor(models), split(distinct(EXAMPLES), seed=0)
    tuned = TunedAdapterPredictor(directory, standard, "v1", models)

    assert report.unseen_answers.tuned == measure_predictor(tuned, splits.unseen_answers)
    assert report.unseen_answers.current == measure_predictor(standard, splits.unseen_answers)
    assert report.training_decisions <= len(distinct(EXAMPLES)) - report.unseen_answers.decisions


def test_tuned_predictor_rarely_used_model_delegates_to_standard(models, version):
    standard, counts = FakePredictor(), []
    german_pair, blank_pair = replace(NEW_PAIRS[0], question=GERMAN_QUESTION), replace(NEW_PAIRS[0], answer=" ")
    pairs = [NEW_PAIRS[0], german_pair, blank_pair, NEW_PAIRS[0]]

    first, _, blank, last = TunedAdapterPredictor(version[0], standard, "v1", models).predict(pairs, counts.append)

    assert {path.name for path in version[0].iterdir()} == {"english.safetensors", "card.json", "checksums.json"}
    assert (standard.asked, blank, first, sum(counts)) == ([german_pair], BLANK, last, len(pairs))


def test_fine_tune_two_languages_trains_both_models(fine_tune, tmp_path):
    fine_tune(tmp_path, build_examples(30) + build_examples(30, GERMAN_QUESTION, seed=1), epoch_count=1)

    assert {path.stem for path in tmp_path.glob("*.safetensors")} == set(MODELS)


def test_tuned_predictor_other_shipped_adapter_predicts_the_same(models, version, tmp_path, monkeypatch):
    def predict():
        return TunedAdapterPredictor(version[0], ConceptPredictor(models), "v1", models).predict(NEW_PAIRS)

    expected = predict()
    monkeypatch.setitem(ADAPTER_PATHS, "english", tmp_path / "later.safetensors")
    save_random_adapter(models / MODELS["english"].name, ADAPTER_PATHS["english"], seed=1)

    assert predict() == expected


def test_tuned_predictor_other_base_model_raises(models, version, monkeypatch):
    monkeypatch.setitem(MODELS, "english", replace(MODELS["english"], revision="later"))

    with pytest.raises(ModelsUnavailable, match="which this release does not use"):
        TunedAdapterPredictor(version[0], FakePredictor(), "v1", models)


@pytest.mark.parametrize("name", ["english.safetensors", "card.json", "checksums.json"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"?")])
def test_tuned_predictor_damaged_file_raises(models, version, tmp_path, name, damage):
    directory = shutil.copytree(version[0], tmp_path / "copy")
    damage(directory / name)

    with pytest.raises(ModelsUnavailable, match=f"{name} is missing or damaged"):
        TunedAdapterPredictor(directory, FakePredictor(), "v1", models)


def test_fine_tune_keeps_evidence_and_contradiction_probabilities(models, version):
    def read_probabilities(adapter_path):
        readings = load_reader(models, adapter_path).read_pairs(NEW_PAIRS)
        return expit([[reading.contradicted_logit, *reading.evidence_logits[0]] for reading in readings])

    shipped, tuned = map(read_probabilities, (ADAPTER_PATHS["english"], version[0] / "english.safetensors"))

    assert np.abs(tuned - shipped).mean(0).max() < 0.1


def test_fine_tune_progress_rises_to_total(version):
    assert version[2] == sorted(version[2])
    assert version[2][-1] == TOTAL
    assert np.diff(version[2]).max() < TOTAL / 10


def test_fine_tune_cancelled_leaves_no_file(fine_tune, tmp_path):
    def cancel(done, total):
        if done > total / 3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fine_tune(tmp_path, progress=cancel)
    assert not list(tmp_path.iterdir())


def test_fine_tune_too_few_decisions_raises(fine_tune, tmp_path):
    with pytest.raises(NotEnoughDecisions):
        fine_tune(tmp_path, EXAMPLES[:30])


def test_layer_cache_disabled_gives_the_same_adapter(fine_tune, tmp_path, monkeypatch):
    options = {"epoch_count": 2, "trained_layer_count": 1, "learning_rate": 0.001}
    fine_tune(tmp_path / "cached", **options)
    monkeypatch.setattr(layer_cache, "MAX_CACHE_BYTES", 0)
    fine_tune(tmp_path / "uncached", **options)

    cached, uncached = (load_adapter(tmp_path / name / "english.safetensors") for name in ("cached", "uncached"))
    torch.testing.assert_close(cached.tensors, uncached.tensors, atol=0.001, rtol=0)


def test_encode_examples_long_texts_uses_selected_sentences_in_bounded_batches(models):
    answer = "flour rises. " * 300 + "yeast makes gas."
    examples = [Example(Pair(ENGLISH_QUESTION, word * 600, answer), True, True) for word in ("gas ", "yeast ")]
    pairs = [example.pair for example in examples]
    readings = dict(zip(pairs, load_reader(models, ADAPTER_PATHS["english"]).read_pairs(pairs), strict=True))

    encoded = list(encode_examples(examples, readings, PairTokenizer(models / MODELS["english"].name)))
    batches = list(build_batches(encoded, 8, random.Random(0)))

    assert sum(example.weight for example in encoded) == pytest.approx(len(examples))
    assert len(encoded[0].input.sentences) == len(encoded[0].evidence) == len(readings[pairs[0]].spans) < 300
    assert sum(map(len, batches)) == len(encoded)
    assert max(sum(e.input.answer_length + len(e.input.concept) for e in batch) for batch in batches) < MAX_BATCH_TOKENS
