"""Marking with a tuned model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grading.engine.training.meter import Meter
from grading.engine.training.storage import load
from grading.engine.types import BLANK, Pair, Prediction, Predictor, Progress

# A tuned model is nearly as confident when wrong as when right, so the base engine must be this confident too.
SECONDED = 0.9


class TunedPredictor:
    """The tuned model says how likely a concept is. It can't point at words, so those come from `base`."""

    def __init__(self, folder: Path, base: Predictor, version: str) -> None:
        self.model = load(folder)
        if not self.model.recipe.can_activate:
            raise ValueError(f"A {self.model.recipe.input} model judges whole answers, so it can't mark concepts.")
        self.base = base
        self.version = version

    def predict(self, pairs: Sequence[Pair], progress: Progress | None = None) -> list[Prediction]:
        reported = 0

        def report(done: int, total: int) -> None:
            nonlocal reported
            finished = len(pairs) * done // total
            if progress:
                progress(finished - reported)
            reported = finished

        meter = Meter(report)
        locating, scoring = meter.parts(1, 3)
        predictions = self.base.predict(pairs, lambda count: locating.advance(count / max(1, len(pairs))))
        readings = {pair: self.model.reader.read(pair) for pair in pairs if pair.answer.strip()}
        # In float32, unlike training: the other answers in a batch then move a logit by no more than rounding.
        logits = dict(zip(readings, self.model.classifier.score(list(readings.values()), scoring), strict=True))
        meter.finish()
        return [
            self._revise(prediction, pair, logits[pair], readings[pair].in_one_piece) if pair in readings else BLANK
            for pair, prediction in zip(pairs, predictions, strict=True)
        ]

    def _revise(self, base: Prediction, pair: Pair, logit: float, in_one_piece: bool) -> Prediction:
        prediction = replace(base, probability=self.model.doubt.probability(pair, logit))
        seconded = (base.probability if prediction.present else 1 - base.probability) >= SECONDED
        is_sure = in_one_piece and seconded and self.model.doubt.is_sure(pair, logit)
        return replace(prediction, sure=is_sure, contradictions=() if prediction.present else base.contradictions)
