"""The family of formulas that `monotone` chooses from, evaluated many at a time.

Each is a weighted mean of the steps' values, with any of these terms:

    partial credit   a value x counts as x^p
    gate             some steps count only as far as others were done
    weakest group    part of the score is the lowest group's
    bend             the mean m becomes 1 - (1 - m^a)^b

Every term keeps 0 at 0 and 1 at 1, and never falls as a value rises. So every formula does, whatever its numbers.
"""

from dataclasses import dataclass

import numpy as np

from labscore.engine.calibration.curves import expit

# The numbers after the steps' log-weights: log a, log b, log p, and the logits of the gate and the weakest group.
BEND, TOP_BEND, PARTIAL, GATE, WEAKEST = range(5)
TERMS = 5
TINY = 1e-12


@dataclass(frozen=True)
class Shapes:
    """Which terms each formula has, and the steps that open its gate and that wait behind it. A row a formula."""

    terms: np.ndarray
    openers: np.ndarray
    gated: np.ndarray

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, rows: np.ndarray | slice) -> "Shapes":
        return Shapes(self.terms[rows], self.openers[rows], self.gated[rows])


def shares_of(log_weights: np.ndarray) -> np.ndarray:
    weights = np.exp(log_weights - log_weights.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def strengths_of(shapes: Shapes, numbers: np.ndarray) -> np.ndarray:
    """Each term's number as the formula uses it. A term that is left out has the value that does nothing."""
    raw = numbers[:, -TERMS:]
    return np.hstack([np.exp(raw[:, :GATE] * shapes.terms[:, :GATE]), expit(raw[:, GATE:]) * shapes.terms[:, GATE:]])


class Evaluation:
    """Arrays are formulas by rows, or formulas by rows by steps."""

    def __init__(self, shapes: Shapes, numbers: np.ndarray, membership: np.ndarray, values: np.ndarray) -> None:
        self.shapes, self.membership, self.values = shapes, membership, values
        self.shares = shares_of(numbers[:, :-TERMS])
        self.a, self.b, self.p, self.gate, self.weakest = strengths_of(shapes, numbers).T[:, :, None]
        self.credit = np.repeat(values[None], len(shapes), axis=0)
        partial = shapes.terms[:, PARTIAL]
        self.credit[partial] **= self.p[partial, :, None]

        self.opener_shares = _normalised(self.shares * shapes.openers, axis=1)
        sums = self.credit @ np.stack([self.shares, self.shares * shapes.gated, self.opener_shares], axis=2)
        plain, self.behind_gate, self.opened = sums.transpose(2, 0, 1)
        self.gated_mean = plain - self.gate * (1 - self.opened) * self.behind_gate

        self.group_shares = _normalised(self.shares[:, :, None] * membership, axis=1)
        self.groups = self.credit @ self.group_shares
        self.lowest = self.groups.min(2) if self.weakest.any() else self.gated_mean
        self.mean = np.clip(self.gated_mean + self.weakest * (self.lowest - self.gated_mean), 0, 1)
        self.scores = 1 - (1 - self.mean**self.a) ** self.b

    def slopes(self) -> np.ndarray:
        """How each score moves with each of its formula's numbers."""
        mean = np.clip(self.mean, 1e-4, 1 - 1e-4)
        power = mean**self.a
        rest = (1 - power) ** self.b
        by_power = self.b * rest / (1 - power)
        by_mean = by_power * self.a * power / mean
        by_gated_mean = by_mean * (1 - self.weakest)

        # Three means of the credits make the gated mean. `pull` is its slope in each credit.
        shut = self.gate * (1 - self.opened)
        parts = by_gated_mean[:, :, None] * np.stack([np.ones_like(shut), -shut, self.gate * self.behind_gate], axis=2)
        pull = parts @ np.stack([self.shares, self.shares * self.shapes.gated, self.opener_shares], axis=1)
        centres = np.stack([by_gated_mean * self.gated_mean, parts[:, :, 2] * self.opened], axis=2)
        recentring = centres @ np.stack([self.shares, self.opener_shares], axis=1)
        if (rows := self.shapes.terms[:, WEAKEST]).any():
            is_lowest = np.eye(self.membership.shape[1])[self.groups[rows].argmin(2)]
            extra = (by_mean * self.weakest)[rows, :, None] * (is_lowest @ self.group_shares[rows].transpose(0, 2, 1))
            pull[rows] += extra
            recentring[rows] += extra * self.lowest[rows, :, None]
        pull *= self.credit

        terms = [
            by_power * power * np.log(power + TINY),
            -rest * np.log(rest + TINY),
            self.p * np.einsum("frs,rs->fr", pull, np.log(self.values + TINY)),
            -by_gated_mean * shut * (1 - self.gate) * self.behind_gate,
            by_mean * self.weakest * (1 - self.weakest) * (self.lowest - self.gated_mean),
        ]
        return np.concatenate([pull - recentring, np.stack(terms, axis=2) * self.shapes.terms[:, None, :]], axis=2)


def _normalised(weights: np.ndarray, axis: int) -> np.ndarray:
    return weights / np.maximum(weights.sum(axis, keepdims=True), 1e-300)
