"""How far to believe each label, given how far it is from a formula's score.

An error is Student's t or, now and then, a slip that could be any score at all. An expert who would go past the end of
the scale can only give the end, so a 0 or a 100 says "this or beyond".
"""

from typing import NamedTuple

import numpy as np

from labscore.engine.calibration.curves import log_ndtr
from labscore.engine.calibration.labels import Labels

SLIP_RATE = 0.02
# The share of slips that land on one end of the scale.
SLIPS_AT_AN_END = 0.05
DEGREES = 20
T_PEAK = 0.394


class Weighed(NamedTuple):
    """Arrays are formulas by labels."""

    # The chance that it is no slip.
    belief: np.ndarray
    # The weight and the error that least squares should give it.
    precision: np.ndarray
    pull: np.ndarray
    # What it adds to the estimate of its expert's noise.
    square: np.ndarray
    likelihood: np.ndarray


class Credence:
    def __init__(self, labels: Labels) -> None:
        at_an_end = (labels.scores == 0) | (labels.scores == 1)
        # Even a harsh expert gives 100 for everything, and a lenient one 0 for nothing, so those teach nothing.
        self.obvious = np.flatnonzero(at_an_end & (labels.values == labels.scores[:, None]).all(1))
        self.ends = np.flatnonzero(at_an_end)
        self.outward = 2 * labels.scores[self.ends] - 1

    def weigh(self, errors: np.ndarray, variance: np.ndarray) -> Weighed:
        stretch = 1 + errors**2 / (variance * DEGREES)
        meant = (1 - SLIP_RATE) * T_PEAK / np.sqrt(variance * stretch ** (DEGREES + 1))
        belief = meant / (meant + SLIP_RATE)
        weight = belief * (1 + 1 / DEGREES) / stretch
        weighed = Weighed(belief, weight / variance, errors.copy(), weight * errors**2, meant + SLIP_RATE)
        if self.ends.size:
            for whole, part in zip(weighed, self._at_ends(errors[:, self.ends], variance[:, self.ends]), strict=True):
                whole[:, self.ends] = part
            for whole, nothing in zip(weighed, (0, 0, 0, 0, 1), strict=True):
                whole[:, self.obvious] = nothing
        return weighed

    def _at_ends(self, errors: np.ndarray, variance: np.ndarray) -> Weighed:
        """Newton's step for a censored normal, as in a Tobit model."""
        spread = np.sqrt(variance)
        beyond = np.clip(-self.outward * errors / spread, -30, 6)
        log_chance = log_ndtr(beyond)
        hazard = np.exp(-(beyond**2) / 2 - log_chance) / np.sqrt(2 * np.pi)
        meant = (1 - SLIP_RATE) * np.exp(log_chance)
        likelihood = meant + SLIP_RATE * SLIPS_AT_AN_END
        belief = meant / likelihood
        return Weighed(
            belief,
            precision=belief * hazard * (hazard + beyond) / variance,
            pull=self.outward * spread / (hazard + beyond),
            square=belief * variance * (1 - beyond * hazard),
            likelihood=likelihood,
        )
