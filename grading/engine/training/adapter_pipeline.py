"""A course's default fine-tuning: from its decisions to continued adapters and their held-out figures."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from grading.engine.adapter import Adapter, load_adapter
from grading.engine.downloads import EMBEDDING, model_folder
from grading.engine.embedding import Embedder
from grading.engine.heap import trim_heap
from grading.engine.linear_layers import select_backend
from grading.engine.predictor import select_model
from grading.engine.reader import PairReader, Reading
from grading.engine.shipped_adapters import ADAPTER_PATHS, MODELS
from grading.engine.tokenization import PairTokenizer
from grading.engine.training.adapter_calibration import fit_calibration
from grading.engine.training.adapter_examples import build_batches, encode_examples
from grading.engine.training.adapter_storage import save_adapters
from grading.engine.training.adapter_trainer import AdapterConfig, AdapterTrainer, EncodedExample
from grading.engine.training.examples import Example, check_enough, distinct
from grading.engine.training.layer_cache import FrozenLayerCache
from grading.engine.training.meter import Meter
from grading.engine.training.recipe import Recipe
from grading.engine.training.report import HeldOut, Report, measure
from grading.engine.training.splits import split
from grading.engine.types import Pair, Predictor
from grading.engine.wording import plain

# A model with fewer training decisions keeps the shipped adapter, unless no other model has more.
MIN_DECISIONS_PER_MODEL = 20
# The pairs that are read between two progress reports.
READ_CHUNK_SIZE = 16


@dataclass(frozen=True)
class Hyperparameters:
    # Counted from the top of the encoder.
    trained_layer_count: int = 3
    epoch_count: int = 4
    batch_size: int = 8
    learning_rate: float = 5e-4
    seed: int = 0


DEFAULT_HYPERPARAMETERS = Hyperparameters()


def fine_tune_adapters(
    examples: Sequence[Example],
    output_directory: Path,
    current: Predictor,
    progress: Callable[[int, int], object],
    models: Path | None = None,
    hyperparameters: Hyperparameters = DEFAULT_HYPERPARAMETERS,
) -> Report:
    """Continue the shipped adapter of each model that `examples` use, and compare the result with `current`.

    `progress(done, total)` may raise to cancel, which leaves nothing in `output_directory`.
    """
    check_enough(examples, Recipe())
    splits = split(distinct(examples), hyperparameters.seed)
    # The epoch count is fixed, so nothing needs a validation split.
    training, held_out = splits.training + splits.validation, splits.unseen_answers + splits.unseen_questions
    model_names = {example: select_model(example.pair) for example in training + held_out}
    training_counts = Counter(model_names[example] for example in training)
    min_count = min(MIN_DECISIONS_PER_MODEL, max(training_counts.values()))
    meter = Meter(progress)
    current_meter, *model_meters = meter.parts(1, *(30 * training_counts[name] / len(training) for name in MODELS))

    # First, so that a current model that cannot run fails the job before any training.
    predictions = current.predict(
        [example.pair for example in held_out], lambda count: current_meter.advance(count / max(1, len(held_out)))
    )
    current_verdicts = {example: prediction.present for example, prediction in zip(held_out, predictions, strict=True)}

    embedder = Embedder(model_folder(EMBEDDING, models), select_backend())
    adapters: dict[str, Adapter] = {}
    tuned_verdicts: dict[Example, bool] = {}
    for name, model_meter in zip(MODELS, model_meters, strict=True):
        own_training, own_held_out = ([e for e in part if model_names[e] == name] for part in (training, held_out))
        directory, shipped = model_folder(MODELS[name], models), load_adapter(ADAPTER_PATHS[name])
        if len(own_training) >= min_count:
            adapters[name], readings = _fine_tune_model(
                directory, embedder, shipped, own_training, own_held_out, hyperparameters, model_meter
            )
        else:
            readings = _read_examples(directory, embedder, shipped, own_held_out, model_meter)
        tuned_verdicts |= {example: readings[example.pair].present_logit >= 0 for example in own_held_out}

    report = Report(
        unseen_answers=_compare_verdicts(splits.unseen_answers, tuned_verdicts, current_verdicts),
        unseen_questions=_compare_verdicts(splits.unseen_questions, tuned_verdicts, current_verdicts),
        training_decisions=sum(training_counts[name] for name in adapters),
    )
    trim_heap()
    meter.finish()
    save_adapters(adapters, report, output_directory)
    return report


def _fine_tune_model(
    model_directory: Path,
    embedder: Embedder,
    shipped: Adapter,
    training: list[Example],
    held_out: list[Example],
    hyperparameters: Hyperparameters,
    meter: Meter,
) -> tuple[Adapter, dict[Pair, Reading]]:
    """Return the calibrated adapter and its readings of `held_out`. Each step frees its model before the next."""
    reading_meter, training_meter, held_out_meter = meter.parts(5, 24, 1)
    shipped_readings = _read_examples(model_directory, embedder, shipped, training + held_out, reading_meter)
    encoded = list(encode_examples(training, shipped_readings, PairTokenizer(model_directory)))
    tuned = _train_adapter(model_directory, shipped, encoded, hyperparameters, training_meter)
    readings = _read_examples(model_directory, embedder, tuned, held_out, held_out_meter)
    shipped_logits, logits = (
        np.array([each[example.pair].present_logit for example in held_out]) for each in (shipped_readings, readings)
    )
    labels = np.array([example.present for example in held_out])
    return replace(tuned, calibration=fit_calibration(shipped.calibration, shipped_logits, logits, labels)), readings


def _read_examples(
    model_directory: Path, embedder: Embedder, adapter: Adapter, examples: Iterable[Example], meter: Meter
) -> dict[Pair, Reading]:
    pairs = sorted((example.pair for example in examples), key=lambda pair: (pair.question, pair.answer))
    readings: dict[Pair, Reading] = {}
    if pairs:
        trim_heap()
        reader = PairReader(model_directory, adapter, select_backend(), embedder.embed_texts)
        for start in range(0, len(pairs), READ_CHUNK_SIZE):
            chunk = pairs[start : start + READ_CHUNK_SIZE]
            readings.update(zip(chunk, reader.read_pairs(chunk), strict=True))
            meter.advance(len(chunk) / len(pairs))
    return readings


def _train_adapter(
    model_directory: Path,
    shipped: Adapter,
    examples: Sequence[EncodedExample],
    hyperparameters: Hyperparameters,
    meter: Meter,
) -> Adapter:
    frozen_layer_count = max(0, shipped.architecture.layer_count - hyperparameters.trained_layer_count)
    config = AdapterConfig(
        shipped.architecture, frozen_layer_count=frozen_layer_count, learning_rate=hyperparameters.learning_rate
    )
    trim_heap()
    trainer = AdapterTrainer(model_directory, config, shipped.tensors, hyperparameters.seed)
    cache = FrozenLayerCache(trainer.network.encoder, frozen_layer_count)
    rng = random.Random(hyperparameters.seed)
    batches = list(build_batches(examples, hyperparameters.batch_size, rng))
    indexes = range(len(batches))
    steps = [index for _ in range(hyperparameters.epoch_count) for index in rng.sample(indexes, len(indexes))]
    for step, index in enumerate(steps):
        cache.batch_key = index
        trainer.train_batch(batches[index], step / len(steps))
        meter.advance(1 / len(steps))
    return replace(shipped, tensors=trainer.export_adapter())


def _compare_verdicts(
    examples: Sequence[Example], tuned_verdicts: Mapping[Example, bool], current_verdicts: Mapping[Example, bool]
) -> HeldOut | None:
    if not examples:
        return None
    labels = [example.present for example in examples]
    tuned, current = (measure(labels, [each[e] for e in examples]) for each in (tuned_verdicts, current_verdicts))
    question_count = len({plain(example.pair.question) for example in examples})
    return HeldOut(len(labels), labels.count(False), question_count, tuned, current)
