"""The default method. It fits many monotone formulas, and cross-validation gives each its vote."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from labscore.engine.calibration.formula import (
    BEND,
    GATE,
    PARTIAL,
    TERMS,
    TOP_BEND,
    WEAKEST,
    Shapes,
    shares_of,
    strengths_of,
)
from labscore.engine.calibration.labels import Labels, Outline
from labscore.engine.calibration.robust import Fits, Fitter
from labscore.engine.calibration.scorers import Blend

# How far log-weights may stray from the first guess, by step and by group, and how likely each is beforehand.
SPREADS = np.array([[0.03, 0.03], [0.15, 0.2], [0.15, 0.6], [0.35, 0.25], [0.35, 0.6], [0.65, 0.5], [1.2, 0.7]])
SPREAD_ODDS = np.log([1, 1, 1, 1, 1, 1, 0.5])
USUAL_SPREAD = np.array([[0.4, 0.45]])
# What each term must gain in merit to draw level with leaving it out. A gate also pays for having many rivals.
TERM_COSTS = np.array([0.0, 2.0, 2.5, -0.5, 3.0])
# A bend and a gate can stand in for each other, so a formula with both must do clearly better.
SECOND_TERM_COST = 2.0
FINALISTS = 3
LEAST_VOTE = 0.01
INTERVAL = (0.05, 0.95)
DRAWS = 4000


@dataclass(frozen=True)
class Fitted:
    outline: Outline
    scorer: Blend
    fits: Fits
    experts: np.ndarray

    @property
    def leniencies(self) -> dict[str, float]:
        """What each expert adds to a session's score, beside the panel's mean."""
        added = self.scorer.votes @ self.fits.leniencies
        return dict(zip(self.experts.tolist(), (added - added.mean()).tolist(), strict=True))

    @property
    def held_out_errors(self) -> np.ndarray:
        return self.scorer.votes @ self.fits.held_out_errors

    def intervals(self) -> np.ndarray:
        """Each step's lowest and highest likely share, from the curvature of each fit around its best point."""
        random = np.random.default_rng(0)
        draws = [
            random.multivariate_normal(numbers, covariance, round(vote * DRAWS), method="eigh", check_valid="ignore")
            for vote, numbers, covariance in zip(
                self.scorer.votes, self.fits.numbers, self.fits.covariance, strict=True
            )
        ]
        return np.quantile(shares_of(np.vstack(draws)[:, :-TERMS]), INTERVAL, axis=0).T

    def findings(self) -> list[str]:
        """The terms that won most of the vote, in a tutor's words."""
        blend = self.scorer
        won = blend.votes @ blend.terms > 0.5
        a, b, p, gate, weakest = blend.votes @ strengths_of(blend.shapes, blend.numbers)
        found = []
        if won[BEND]:
            quarter, half, most = 100 * (1 - (1 - np.array([0.25, 0.5, 0.75]) ** a) ** b)
            found.append(
                f"A bend: a quarter of the work earns {quarter:.0f}, half {half:.0f} and three quarters {most:.0f}."
            )
        if won[PARTIAL]:
            found.append(f"Partial credit: a step that is half right earns {0.5**p:.0%} of its weight.")
        if won[GATE]:
            best = np.argmax(blend.votes * blend.terms[:, GATE])
            behind, opener = self._name(blend.gated[best]), self._name(blend.openers[best])
            found.append(f"An interaction: without {opener}, {behind} loses {gate:.0%} of its credit.")
        if won[WEAKEST]:
            found.append(f"The weakest group alone decides {weakest:.0%} of the score.")
        return found

    def _name(self, steps: np.ndarray) -> str:
        for name, members in zip(self.outline.group_names, self.outline.membership.T, strict=True):
            if (members == steps).all():
                return f"“{name}”"
        return f"“{self.outline.steps[int(steps.argmax())]}”" if steps.sum() == 1 else "all other work"


def fit(outline: Outline, labels: Labels, *, is_rough: bool = False) -> Fitted:
    """First the shapes compete at one shrinkage. Then the best few, and the plain mean, compete at every shrinkage.

    A rough fit takes only the best shape, after shorter heats. That is enough to judge the experts, if not to score.
    """
    fitter = Fitter(outline, labels)
    shapes, costs = _candidates(outline)
    pilots = fitter.fit(shapes[:2], USUAL_SPREAD.repeat(2, axis=0), fitter.unfitted()[np.zeros(2, int)], rounds=6)
    if pilots.merit[1] - costs[1] > pilots.merit[0]:
        shapes, costs = _also_bent(shapes, costs)
    start = pilots[shapes.terms[:, BEND].astype(int)]
    heats = fitter.fit(shapes, USUAL_SPREAD.repeat(len(shapes), axis=0), start, rounds=2 if is_rough else 4)

    ranked = np.argsort(costs - heats.merit)
    finalists = ranked[:1] if is_rough else np.union1d([0], ranked[:FINALISTS])
    shape, spread = finalists.repeat(len(SPREADS)), np.tile(np.arange(len(SPREADS)), len(finalists))
    finals = fitter.fit(shapes[shape], SPREADS[spread], heats[shape], rounds=4)
    votes = shares_of(finals.merit - costs[shape] + SPREAD_ODDS[spread])
    kept = votes >= LEAST_VOTE
    chosen = shapes[shape[kept]]
    blend = Blend(
        votes[kept] / votes[kept].sum(),
        finals.numbers[kept],
        chosen.terms,
        chosen.openers,
        chosen.gated,
        outline.membership,
    )
    return Fitted(outline, blend, finals[kept], fitter.experts)


def _candidates(outline: Outline) -> tuple[Shapes, np.ndarray]:
    """The plain mean, then the bent one, then the others, each with its cost. The more rivals, the higher the cost."""
    groups, steps = outline.membership.T, np.eye(len(outline.steps))
    none = np.zeros(len(steps))
    rows = [(terms, none, none, 1) for terms in ([], [BEND], [BEND, TOP_BEND], [PARTIAL])]
    if len(groups) > 1:
        rows.append(([WEAKEST], none, none, 1))
        pairs = list(combinations(groups, 2))
        rows += [([GATE], earlier, later, len(pairs)) for earlier, later in pairs]
        rows += [([GATE], group, 1 - group, 2 * len(groups)) for group in groups[:-1]]
    rows += [([GATE], step, 1 - step, 4 * len(steps)) for step in steps]
    terms, openers, gated, rivals = zip(*rows, strict=True)
    shapes = Shapes(
        np.array([[term in each for term in range(TERMS)] for each in terms]), np.array(openers), np.array(gated)
    )
    return shapes, shapes.terms @ TERM_COSTS + np.log(rivals)


def _also_bent(shapes: Shapes, costs: np.ndarray) -> tuple[Shapes, np.ndarray]:
    """Each shape with another term stands again, with a bend as well."""
    others = np.flatnonzero(shapes.terms[:, PARTIAL:].any(1))
    both = shapes[np.r_[: len(shapes), others]]
    both.terms[len(shapes) :, BEND] = True
    return both, np.r_[costs, costs[others] + TERM_COSTS[BEND] + SECOND_TERM_COST]
