"""One resumable training run."""

import logging
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from grading.engine.network import PRESENT
from grading.engine.training.adapter_trainer import AdapterTrainer, shuffle_into_batches
from training.augmentation import draw_epoch
from training.datasets import LabeledAnswer
from training.encoding import ExampleEncoder

log = logging.getLogger(__name__)

CHECKPOINT_INTERVAL_SECONDS = 300
PREDICTION_BATCH_SIZE = 128


@dataclass(frozen=True)
class Schedule:
    epoch_count: int
    batch_size: int
    seed: int = 0


def run_training(
    trainer: AdapterTrainer,
    encoder: ExampleEncoder,
    answers: Sequence[LabeledAnswer],
    schedule: Schedule,
    checkpoint_path: Path,
    deadline: float = float("inf"),
) -> bool:
    """Train from the checkpoint, if there is one. Return False if `time.monotonic()` reached `deadline` first."""
    resumed_epoch, resumed_step = _load_checkpoint(trainer, checkpoint_path) if checkpoint_path.exists() else (0, 0)
    saved_at, losses = time.monotonic(), []
    for epoch in range(resumed_epoch, schedule.epoch_count):
        rng = random.Random(f"{schedule.seed} {epoch}")
        examples = encoder.encode_answers(list(draw_epoch(answers, rng)))
        batches = list(shuffle_into_batches(examples, schedule.batch_size, rng))
        for step in range(resumed_step if epoch == resumed_epoch else 0, len(batches)):
            losses.append(trainer.train_batch(batches[step], (epoch + step / len(batches)) / schedule.epoch_count))
            now = time.monotonic()
            if now > min(deadline, saved_at + CHECKPOINT_INTERVAL_SECONDS) or step + 1 == len(batches):
                _save_checkpoint(trainer, checkpoint_path, epoch, step + 1)
                loss = torch.stack(losses).mean().item()
                log.info("Epoch %s, step %s of %s: loss %.3f", epoch + 1, step + 1, len(batches), loss)
                saved_at, losses = now, []
            if now > deadline:
                return False
    return True


def predict_logits(trainer: AdapterTrainer, encoder: ExampleEncoder, answers: Sequence[LabeledAnswer]) -> NDArray:
    """Return the logit of "present" for each label of `answers`, in order."""
    inputs = [example.input for example in encoder.encode_answers(answers)]
    batches = (inputs[start : start + PREDICTION_BATCH_SIZE] for start in range(0, len(inputs), PREDICTION_BATCH_SIZE))
    return np.concatenate([trainer.predict_batch(batch).logits[:, PRESENT].cpu().numpy() for batch in batches])


def _save_checkpoint(trainer: AdapterTrainer, path: Path, epoch: int, step: int) -> None:
    state = {"parameters": trainer.parameters, "optimizer": trainer.optimizer.state_dict(), "position": (epoch, step)}
    torch.save(state, partial_path := path.with_suffix(".partial"))
    partial_path.replace(path)


def _load_checkpoint(trainer: AdapterTrainer, path: Path) -> tuple[int, int]:
    state = torch.load(path, map_location=trainer.device, weights_only=True)
    for name, parameter in trainer.parameters.items():
        parameter.data.copy_(state["parameters"][name])
    trainer.optimizer.load_state_dict(state["optimizer"])
    return state["position"]
