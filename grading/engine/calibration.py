"""Turning a network's logit into a probability, and into "sure"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Calibration:
    scale: float = 1.0
    # A calibrated logit at or below the first is surely absent, and one at or above the second is surely present.
    sure_absent_logit: float = -1e9
    sure_present_logit: float = 1e9

    def calibrate_logit(self, logit: float) -> float:
        return self.scale * logit

    def is_sure(self, calibrated_logit: float) -> bool:
        return not self.sure_absent_logit < calibrated_logit < self.sure_present_logit
