"""Training an adapter: the loss, the batches and the optimizer. It serves the shipped adapters and a course's own."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from grading.engine.adapter import Architecture
from grading.engine.encoder import Encoder
from grading.engine.network import CONTRADICTED, PRESENT, ConceptNetwork, Outputs, initialize_heads
from grading.engine.tokenization import ModelInput, Tokens
from grading.engine.training.lora import TrainableLayerFactory

CONTRADICTION_WEIGHT, EVIDENCE_WEIGHT = 0.5, 0.3
WARMUP_FRACTION = 0.06
ANSWERS_PER_RUN = 2


@dataclass(frozen=True)
class EncodedExample:
    input: ModelInput
    # Each target is a probability, from 0 to 1.
    present: float
    # None where it is not known.
    contradicted: float | None = None
    # For each sentence, whether it shows or contradicts the concept. None where that is not known.
    evidence: tuple[float, ...] | None = None
    weight: float = 1.0


Batch = list[EncodedExample]


@dataclass(frozen=True)
class AdapterConfig:
    architecture: Architecture = field(default_factory=Architecture)
    rank: int = 16
    frozen_layer_count: int = 0
    learning_rate: float = 5e-4


class AdapterTrainer:
    def __init__(
        self, model_directory: Path, config: AdapterConfig, initial_adapter: Mapping[str, Tensor], seed: int
    ) -> None:
        torch.manual_seed(seed)
        self.config = config
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # cuDNN compiles a kernel for each shape of input, and nearly every batch has a new shape.
        torch.backends.cuda.enable_cudnn_sdp(False)
        self._factory = TrainableLayerFactory(self.device, initial_adapter, config.rank, config.frozen_layer_count)
        encoder = Encoder(model_directory, self._factory, config.architecture.layer_count)
        heads = {
            name: self._factory.add_parameter(name, value) for name, value in initialize_heads(encoder.width).items()
        }
        self.network = ConceptNetwork(encoder, heads, config.architecture)
        self.parameters = self._factory.parameters
        self.optimizer = torch.optim.AdamW(self.parameters.values(), weight_decay=0.01, fused=True)

    def train_batch(self, batch: Batch, progress: float) -> Tensor:
        """Take one step and return its loss. `progress`, from 0 to 1, sets the learning rate."""
        schedule = min((progress + 1e-3) / WARMUP_FRACTION, (1 - progress) / (1 - WARMUP_FRACTION))
        self.optimizer.param_groups[0]["lr"] = self.config.learning_rate * schedule
        loss = compute_loss(self._run_network([example.input for example in batch]), batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters.values(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.detach()

    @torch.no_grad()
    def predict_batch(self, inputs: Sequence[ModelInput]) -> Outputs:
        return self._run_network(inputs)

    def export_adapter(self) -> dict[str, Tensor]:
        trained = {name: value.detach().cpu().half() for name, value in self.parameters.items()}
        return {**self._factory.adapter, **trained}

    def _run_network(self, inputs: Sequence[ModelInput]) -> Outputs:
        with torch.autocast(self.device, torch.bfloat16, enabled=self.device == "cuda"):
            return self.network(inputs)


def compute_loss(outputs: Outputs, batch: Batch) -> Tensor:
    def sum_losses(logits: Tensor, targets: Sequence, weights: Sequence) -> Tensor:
        target_tensor, weight_tensor = torch.from_numpy(np.array([targets, weights], np.float32)).to(logits.device)
        return functional.binary_cross_entropy_with_logits(logits, target_tensor, weight_tensor, reduction="sum")

    evidence = [
        (example.evidence[index] if example.evidence else 0, example.weight * bool(example.evidence) / count**0.5)
        for example in batch
        for count in [len(example.input.sentences)]
        for index in range(count)
    ]
    present_loss = sum_losses(
        outputs.logits[:, PRESENT], [example.present for example in batch], [example.weight for example in batch]
    )
    contradiction_loss = sum_losses(
        outputs.logits[:, CONTRADICTED],
        [example.contradicted or 0 for example in batch],
        [example.weight * (example.contradicted is not None) for example in batch],
    )
    evidence_loss = sum_losses(outputs.evidence_logits, *zip(*evidence, strict=True))
    return (present_loss + CONTRADICTION_WEIGHT * contradiction_loss + EVIDENCE_WEIGHT * evidence_loss) / len(batch)


def shuffle_into_batches(examples: Sequence[EncodedExample], batch_size: int, rng: random.Random) -> Iterator[Batch]:
    """Yield batches of at least `batch_size` pairs, but for the last.

    An answer's concepts share a batch, as do `ANSWERS_PER_RUN` answers to a question, so those are encoded once.
    """
    by_question: dict[Tokens, dict[tuple, Batch]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        by_question[example.input.question][example.input.sentences].append(example)
    runs = [
        list(chain(*answers[start : start + ANSWERS_PER_RUN]))
        for by_answer in by_question.values()
        for answers in [rng.sample(list(by_answer.values()), len(by_answer))]
        for start in range(0, len(answers), ANSWERS_PER_RUN)
    ]
    batch: Batch = []
    for run in rng.sample(runs, len(runs)):
        batch += run
        if len(batch) >= batch_size:
            yield batch
            batch = []
    if batch:
        yield batch
