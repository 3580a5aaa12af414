"""Friedman's test: do the recipes keep their order from one seed to the next?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.stats import permutation_test, rankdata

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Friedman:
    # 1 is the best.
    mean_ranks: dict[str, float]
    statistic: float
    p_value: float
    reading: str


def friedman(scores: Mapping[str, Sequence[float]]) -> Friedman:
    """Takes each recipe's score on each seed. With two recipes this is the two-sided sign test."""
    ranks = rankdata(-np.array(list(scores.values())), axis=0)
    recipes, seeds = ranks.shape
    centred = ranks - (recipes + 1) / 2
    variation = (centred**2).sum()

    def statistic(*rows: np.ndarray, axis: int) -> np.ndarray:
        return (recipes - 1) * sum(row.sum(axis) ** 2 for row in rows) / (variation or 1)

    # The usual chi-squared p-value needs more seeds than anyone will wait for, so the ranks are permuted instead.
    test = permutation_test(
        centred, statistic, permutation_type="samples", alternative="greater", n_resamples=20_000, rng=0
    )
    mean_ranks = dict(zip(scores, ranks.mean(axis=1).tolist(), strict=True))
    return Friedman(mean_ranks, float(test.statistic), float(test.pvalue), _reading(mean_ranks, seeds, test.pvalue))


def _reading(mean_ranks: Mapping[str, float], seeds: int, p_value: float) -> str:
    if p_value < SIGNIFICANCE:
        best = " and ".join(f"“{label}”" for label, rank in mean_ranks.items() if rank == min(mean_ranks.values()))
        return f"The recipes differ by more than chance would explain, and {best} ranked best."
    orders = math.factorial(len(mean_ranks))
    needed = next(n for n in count(2) if orders ** (1 - n) < SIGNIFICANCE)
    if seeds < needed:
        return f"{seeds} seeds are too few to tell {len(mean_ranks)} recipes apart: use at least {needed}."
    return "The differences between these recipes could be chance."
