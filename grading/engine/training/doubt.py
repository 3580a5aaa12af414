"""Turning a tuned model's logits into probabilities, and deciding when it may be sure."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaincinv, expit

from grading.engine.training.examples import Example
from grading.engine.types import Pair
from grading.engine.wording import plain

PROMISE = 0.95
# How certain the held-out decisions must make the promise. It takes 59 right out of 59, or 92 out of 93.
CONFIDENCE = 0.95
FEWEST_DECISIONS_TO_KNOW_A_CONCEPT = 5
FEWEST_QUESTIONS_TO_TRUST_NEW_ONES = 5


@dataclass(frozen=True)
class Trial:
    """The model's logit on one held-out decision. Texts are kept only as digests."""

    question: str
    concept: str
    logit: float
    present: bool
    in_one_piece: bool


@dataclass(frozen=True)
class TrackRecord:
    known_concepts: list[str]
    validation: list[Trial]
    unseen_answers: list[Trial]
    unseen_questions: list[Trial]


class Doubt:
    def __init__(self, record: TrackRecord) -> None:
        self.known_concepts = set(record.known_concepts)
        # Only validation may move the line between present and absent, or the reported figures would be flattered.
        self.slope, self.shift = _calibration(*self._columns(record.validation), may_shift=True)
        logits, truth = self._columns(record.unseen_questions)
        self.slope_on_new, _ = _calibration(self.slope * logits + self.shift, truth, may_shift=False)

        familiar = [t for t in (*record.validation, *record.unseen_answers) if t.concept in self.known_concepts]
        self.sure_on_known = {kind: self._threshold(familiar, kind) for kind in (False, True)}
        self.sure_on_new = {kind: self._threshold_on_new(record.unseen_questions, kind) for kind in (False, True)}

    def probability(self, pair: Pair, logit: float) -> float:
        slope = 1 if concept_digest(pair) in self.known_concepts else self.slope_on_new
        return float(expit(slope * self._margin(logit)))

    def is_sure(self, pair: Pair, logit: float) -> bool:
        thresholds = self.sure_on_known if concept_digest(pair) in self.known_concepts else self.sure_on_new
        margin = self._margin(logit)
        return abs(margin) >= thresholds[margin >= 0]

    def _margin(self, logit: float) -> float:
        return self.slope * logit + self.shift

    def _threshold(self, trials: Sequence[Trial], kind: bool) -> float:
        """The smallest margin from which suggestions of this kind kept the promise; infinite if there is none."""
        margins, truth = self._columns([trial for trial in trials if trial.in_one_piece])
        margins = self.slope * margins + self.shift
        suggested = (margins >= 0) == kind
        order = np.argsort(-np.abs(margins[suggested]))
        margins, right = np.abs(margins[suggested])[order], np.cumsum(truth[suggested][order] == kind)
        wrong = np.arange(1, len(right) + 1) - right
        # Clopper and Pearson's lower bound. A threshold can't fall between two equal margins.
        kept = (betaincinv(right, wrong + 1, 1 - CONFIDENCE) >= PROMISE) & (np.diff(margins, append=-1) < 0)
        return float(margins[kept].min(initial=math.inf))

    def _threshold_on_new(self, trials: Sequence[Trial], kind: bool) -> float:
        """Answers to one question go wrong together, so the promise must not rest on any single question."""
        questions = {trial.question for trial in trials}
        if len(questions) < FEWEST_QUESTIONS_TO_TRUST_NEW_ONES:
            return math.inf
        without_one = ([trial for trial in trials if trial.question != question] for question in questions)
        return max(self._threshold(some, kind) for some in (trials, *without_one))

    @staticmethod
    def _columns(trials: Sequence[Trial]) -> tuple[np.ndarray, np.ndarray]:
        return np.array([t.logit for t in trials], dtype=float), np.array([t.present for t in trials], dtype=bool)


def known_concepts(training: Sequence[Example]) -> list[str]:
    decisions = Counter(concept_digest(example.pair) for example in training)
    return sorted(concept for concept, count in decisions.items() if count >= FEWEST_DECISIONS_TO_KNOW_A_CONCEPT)


def question_digest(pair: Pair) -> str:
    return _digest(plain(pair.question))


def concept_digest(pair: Pair) -> str:
    return _digest(f"{plain(pair.question)}\n{plain(pair.concept)}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _calibration(logits: np.ndarray, truth: np.ndarray, may_shift: bool) -> tuple[float, float]:
    """Platt's slope and shift, drawn toward no change so that a few decisions can't move them far."""

    def loss(guess: np.ndarray) -> float:
        margins = np.exp(guess[0]) * logits + may_shift * guess[1]
        return float(np.logaddexp(0, np.where(truth, -margins, margins)).sum() + guess @ guess)

    log_slope, shift = minimize(loss, np.zeros(2), method="L-BFGS-B", bounds=[(-5, 5), (-10, 10)]).x
    return math.exp(log_slope), may_shift * float(shift)
