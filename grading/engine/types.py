"""What the engine is asked, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from grading.engine.wording import Floats

# Start and end, end excluded, in code points of the answer exactly as it was written.
Span = tuple[int, int]

# Told how many more pairs are finished.
Progress = Callable[[int], object]


@dataclass(frozen=True)
class Pair:
    """One answer to hold against one concept."""

    question: str
    concept: str
    answer: str
    model_answer: str = ""


@dataclass(frozen=True)
class Prediction:
    probability: float
    sure: bool
    # The likeliest words even when the concept seems absent, since a tutor may disagree.
    evidence: tuple[Span, ...] = ()
    contradictions: tuple[Span, ...] = ()
    # What `OnlineAdapter` compares answers by, so that it needs no model.
    signature: bytes = b""

    @property
    def present(self) -> bool:
        return self.probability >= 0.5


BLANK = Prediction(probability=0.0, sure=True)


@dataclass(frozen=True)
class LabeledPrediction:
    """A person's decision on one concept of one answer, with what the engine had found there."""

    answer: str
    present: bool
    prediction: Prediction
    # The evidence, where the person chose it themselves.
    chosen: tuple[Span, ...] = ()


class Predictor(Protocol):
    version: str

    def predict(self, pairs: Sequence[Pair], progress: Progress | None = None) -> list[Prediction]: ...


class StandardPredictor(Predictor, Protocol):
    def meanings(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each, close for texts that mean much the same."""


class ModelsUnavailable(Exception):
    """The models can be neither found nor downloaded. The message says what to do."""


class ModelLoadError(ModelsUnavailable):
    """A model that is loaded on first use could not be loaded. No answer is the cause."""
