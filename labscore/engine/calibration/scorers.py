"""What a calibration produces: a function from steps' values to completion, which can be stored as JSON."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from labscore.engine.calibration.curves import expit
from labscore.engine.calibration.formula import TERMS, Evaluation, Shapes, shares_of


@dataclass(frozen=True)
class Scorer(ABC):
    def score(self, values: np.ndarray) -> np.ndarray:
        """From 0 to 1, for each row of values. The rounding removes only floating-point dust."""
        return np.clip(self._unclipped(values), 0, 1).round(12)

    @abstractmethod
    def _unclipped(self, values: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def weights(self) -> np.ndarray:
        """Each step's share. They sum to 1."""

    def to_json(self) -> dict[str, Any]:
        return {"type": type(self).__name__} | {each.name: getattr(self, each.name).tolist() for each in fields(self)}


@dataclass(frozen=True)
class WeightedMean(Scorer):
    """The paper's completion rate. A hierarchical one is the same, once its two levels are multiplied out."""

    shares: np.ndarray

    def _unclipped(self, values: np.ndarray) -> np.ndarray:
        return values @ self.shares

    def weights(self) -> np.ndarray:
        return self.shares


@dataclass(frozen=True)
class Network(Scorer):
    """One hidden layer of sigmoid units. Each layer's last row is its bias."""

    hidden: np.ndarray
    output: np.ndarray

    def _unclipped(self, values: np.ndarray) -> np.ndarray:
        """The paper's rescaling: nothing done is 0, and everything done is 1."""
        steps = values.shape[1]
        units = expit(np.vstack([np.zeros(steps), np.ones(steps), values]) @ self.hidden[:-1] + self.hidden[-1])
        raw = expit(units @ self.output[:-1] + self.output[-1])
        return (raw[2:] - raw[0]) / ((raw[1] - raw[0]) or 1)

    def weights(self) -> np.ndarray:
        """A network has no weight for a step. This is how far leaving out that step alone moves a full score."""
        lost = np.abs(1 - self._unclipped(1 - np.eye(len(self.hidden) - 1))) + 1e-12
        return lost / lost.sum()


@dataclass(frozen=True)
class Blend(Scorer):
    """A weighted mean of monotone formulas, and so monotone itself. A row a formula."""

    votes: np.ndarray
    numbers: np.ndarray
    terms: np.ndarray
    openers: np.ndarray
    gated: np.ndarray
    membership: np.ndarray

    @property
    def shapes(self) -> Shapes:
        return Shapes(self.terms, self.openers, self.gated)

    def _unclipped(self, values: np.ndarray) -> np.ndarray:
        batches = np.array_split(values, len(values) // 500 + 1)
        scores = np.hstack([Evaluation(self.shapes, self.numbers, self.membership, rows).scores for rows in batches])
        # A steep bend would magnify the last digit of a full mean into a visible loss.
        return np.where((values >= 1).all(1), 1, self.votes @ scores)

    def weights(self) -> np.ndarray:
        return self.votes @ shares_of(self.numbers[:, :-TERMS])


def from_json(stored: dict[str, Any]) -> Scorer:
    kinds: dict[str, Any] = {kind.__name__: kind for kind in (WeightedMean, Network, Blend)}
    return kinds[stored["type"]](**{name: np.array(value) for name, value in stored.items() if name != "type"})
