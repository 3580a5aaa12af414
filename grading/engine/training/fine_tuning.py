"""The training loop."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from grading.engine.training.batches import BATCH_SIZE, padding_id, passes, shuffled_batches
from grading.engine.training.classifier import Classifier
from grading.engine.training.hardware import fast_precision
from grading.engine.training.meter import Meter
from grading.engine.training.optimiser import Optimiser
from grading.engine.training.recipe import Balancing, Recipe
from grading.engine.training.report import measure
from grading.engine.training.used_rows import only_used_rows
from grading.engine.training.windows import Reading, Window

# Learning from a pair costs about this many times as much as scoring it.
LEARNING_COST = 4


@dataclass(frozen=True)
class Lesson:
    reading: Reading
    present: bool
    weight: float = 1.0


@dataclass(frozen=True)
class History:
    best_epoch: int
    validation_macro_f1: list[float]


def fine_tune(
    classifier: Classifier, training: Sequence[Lesson], validation: Sequence[Lesson], recipe: Recipe, meter: Meter
) -> History:
    """Leaves the classifier as it was after its best epoch."""
    chance = random.Random(recipe.seed)
    epochs = [balance(training, recipe.balancing, chance) for _ in range(recipe.epochs)]
    used = {token for lesson in (*training, *validation) for window in lesson.reading.windows for token in window.ids}
    with only_used_rows(classifier.encoder, used | {padding_id(classifier.encoder)}):
        optimiser = Optimiser(classifier, recipe.learning_rate, len(epochs) * math.ceil(len(epochs[0]) / BATCH_SIZE))
        merits: list[tuple[float, float]] = []
        for lessons, epoch_meter in zip(epochs, meter.parts(*map(len, epochs)), strict=True):
            learning, checking = epoch_meter.parts(LEARNING_COST * len(lessons), len(validation))
            batches = shuffled_batches([len(lesson.reading.windows[0]) for lesson in lessons], chance)
            for batch, batch_meter in zip(batches, learning.parts(*map(len, batches)), strict=True):
                _add_gradients(classifier, [lessons[i] for i in batch], batch_meter)
                optimiser.step()
            merits.append(_merit(classifier, validation, checking))
            if merits[-1] >= max(merits):
                best_epoch, best_weights = len(merits), [weight.detach().clone() for weight in optimiser.weights]
        with torch.no_grad():
            for weight, best in zip(optimiser.weights, best_weights, strict=True):
                weight.copy_(best)
    return History(best_epoch, [macro_f1 for macro_f1, _ in merits])


def balance(lessons: Sequence[Lesson], balancing: Balancing, chance: random.Random) -> list[Lesson]:
    """One epoch's lessons. Undersampling draws afresh each time, so that no decision is thrown away for good."""
    kinds = [[lesson for lesson in lessons if lesson.present == present] for present in (False, True)]
    match balancing:
        case Balancing.UNDERSAMPLE:
            return [lesson for kind in kinds for lesson in chance.sample(kind, min(map(len, kinds)))]
        case Balancing.WEIGHT:
            return [Lesson(one.reading, one.present, len(lessons) / 2 / len(kind)) for kind in kinds for one in kind]
        case Balancing.NONE:
            return list(lessons)


def _add_gradients(classifier: Classifier, batch: Sequence[Lesson], meter: Meter) -> None:
    choosing, learning = meter.parts(1, LEARNING_COST)
    windows = _best_windows(classifier, [lesson.reading for lesson in batch], choosing)
    classifier.train()
    for positions in passes(windows, classifier.device):
        with fast_precision(classifier.device):
            logits = classifier([windows[i] for i in positions])
        truth = logits.new_tensor([batch[i].present for i in positions])
        weights = logits.new_tensor([batch[i].weight for i in positions])
        (binary_cross_entropy_with_logits(logits, truth, weights, reduction="sum") / BATCH_SIZE).backward()
        learning.advance(len(positions) / len(batch))


def _best_windows(classifier: Classifier, readings: Sequence[Reading], meter: Meter) -> list[Window]:
    """Only a pair's best window decides its score, so only that one needs gradients."""
    rivals = [window for reading in readings if len(reading.windows) > 1 for window in reading.windows]
    with fast_precision(classifier.device):
        logits = classifier.score_windows(rivals, meter)
    return [max(reading.windows, key=lambda window: logits.get(window, 0)) for reading in readings]


def _merit(classifier: Classifier, validation: Sequence[Lesson], meter: Meter) -> tuple[float, float]:
    """Macro-F1, and a lower loss to break its ties, which are common on a few decisions."""
    with fast_precision(classifier.device):
        logits = torch.tensor(classifier.score([lesson.reading for lesson in validation], meter))
    truth = [lesson.present for lesson in validation]
    loss = binary_cross_entropy_with_logits(logits, logits.new_tensor(truth))
    return measure(truth, (logits >= 0).tolist()).macro_f1, -loss.item()
