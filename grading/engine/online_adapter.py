"""What people's decisions on one concept teach about the next answer. It needs no model.

The engine's logit is the prior of a Gaussian process, and the decisions are its data. So a decision moves the answers
that are like it, and a run of them moves the whole concept.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grading.engine.evidence_adapter import EvidenceAdapter
from grading.engine.phrasing import twisted
from grading.engine.types import LabeledPrediction, Prediction
from grading.engine.wording import Floats, plain

Doubles = NDArray[np.float64]

# How many decisions are learned from. Older ones still settle the very same answer.
RECENT = 200
# Prior variances, in logits: of the tutor's strictness on this concept, and of their view of one kind of answer.
STRICTNESS, LIKENESS = 0.7, 4.0
# The furthest that each decision can move a logit, so that one slip flips nothing that was clear.
PULL = 0.75
# With this many decisions behind it, a logit this far from zero is sure.
ENOUGH_DECISIONS, SURE_LOGIT = 8, 2.0
# Nothing is sure while, of the latest decisions, this many overrode a suggestion that was sure or beyond this logit.
LATEST, OVERRIDES, CONFIDENT_LOGIT = 20, 3, 1.35


def answer_key(answer: str) -> str:
    return hashlib.sha256(plain(answer).encode(errors="replace")).hexdigest()


def signature(meaning: Floats) -> bytes:
    return np.round(meaning * 127 / max(np.abs(meaning).max(), 1e-9)).astype(np.int8).tobytes()


class OnlineAdapter:
    def __init__(self, precedents: Sequence[LabeledPrediction]) -> None:
        """`precedents` is oldest first."""
        self._by_answer: dict[str, list[LabeledPrediction]] = {}
        keys = {answer: plain(answer) for answer in {each.answer for each in precedents}}
        for precedent in precedents:
            key = keys[precedent.answer]
            self._by_answer[key] = [*self._by_answer.pop(key, []), precedent]
        settled = [_settled(same) for same in self._by_answer.values()]
        self._lessons = [each for each in settled if each.prediction.signature][-RECENT:]
        if self._lessons:
            self._learn()
        self._citations = EvidenceAdapter(precedents)

    def adjust(self, answer: str, prediction: Prediction) -> Prediction:
        return self._citations.adjust(answer, self._by_decisions(answer, prediction))

    def _by_decisions(self, answer: str, prediction: Prediction) -> Prediction:
        if same := self._by_answer.get(plain(answer)):
            present = _settled(same).present
            agreed = all(each.present == present for each in same)
            # People mark one borderline text both ways, so a lone decision needs a second opinion.
            confirmed = len(same) > 1 or (prediction.sure and prediction.present == present)
            return _revised(prediction, float(present), sure=agreed and confirmed)
        if not (self._lessons and prediction.signature):
            return prediction

        likeness = self._meanings @ _meanings([prediction])[0]
        shift = min(max(float(_covariance(likeness) @ self._weights), self._limits[0]), self._limits[1])
        nearest = [self._lessons[index] for index in np.argsort(-likeness)[:5]]
        if any(each.present == (shift > 0) != prediction.present and twisted(answer, each.answer) for each in nearest):
            return replace(prediction, sure=False)
        prior = _logit(prediction)
        logit = prior + shift
        proven = len(self._lessons) >= ENOUGH_DECISIONS and abs(logit) >= SURE_LOGIT
        upheld = prediction.sure and (logit > 0) == prediction.present and abs(logit) >= min(abs(prior), SURE_LOGIT)
        return _revised(prediction, float(_probabilities(np.array(logit))), sure=self._trusted and (proven or upheld))

    def _learn(self) -> None:
        predictions = [each.prediction for each in self._lessons]
        present = np.array([each.present for each in self._lessons])
        self._meanings = _meanings(predictions)
        self._limits = -PULL * (~present).sum(), PULL * present.sum()
        prior, covariance = (
            np.array([_logit(each) for each in predictions]),
            _covariance(self._meanings @ self._meanings.T),
        )
        # Newton's method with the loss's greatest curvature, a quarter: it never overshoots, and needs one inverse.
        inverse = np.linalg.inv(covariance + 4 * np.eye(len(prior)))
        shifts = np.zeros(len(prior))
        for _ in range(30):
            self._weights = inverse @ (shifts + 4 * (present - _probabilities(prior + shifts)))
            shifts = covariance @ self._weights
        seemed_sure = np.array([each.sure for each in predictions]) | (np.abs(prior + shifts) >= CONFIDENT_LOGIT)
        first_suggested = np.where([each.sure for each in predictions], prior, prior + shifts) > 0
        self._trusted = bool((seemed_sure & (first_suggested != present))[-LATEST:].sum() < OVERRIDES)


def _settled(same: list[LabeledPrediction]) -> LabeledPrediction:
    """The majority's decision on one text, and the latest if they are split evenly."""
    votes = sum(1 if each.present else -1 for each in same)
    return next(each for each in reversed(same) if not votes or each.present == (votes > 0))


def _revised(prediction: Prediction, probability: float, sure: bool) -> Prediction:
    contradictions = prediction.contradictions if probability < 0.5 else ()
    return replace(prediction, probability=probability, sure=sure, contradictions=contradictions)


def _meanings(predictions: Sequence[Prediction]) -> Doubles:
    rows = np.frombuffer(b"".join(each.signature for each in predictions), np.int8).reshape(len(predictions), -1)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


def _covariance(cosines: Doubles) -> Doubles:
    return STRICTNESS + LIKENESS * np.exp(2 * (cosines - 1))


def _logit(prediction: Prediction) -> float:
    probability = min(max(prediction.probability, 1e-6), 1 - 1e-6)
    return math.log(probability / (1 - probability))


def _probabilities(logits: Doubles) -> Doubles:
    return (1 + np.tanh(logits / 2)) / 2
