import re
import zlib

import numpy as np

from grading.engine.types import Prediction
from grading.engine.wording import words


class FakePredictor:
    """Stands in for the models: a concept is present where the answer has the concept's last word."""

    version = "fake"

    def __init__(self):
        self.asked = []

    def predict(self, pairs, progress=None):
        self.asked += pairs
        if progress:
            progress(len(pairs))
        return [self._predict_pair(pair) for pair in pairs]

    def meanings(self, texts):
        """Texts are as close as the words that they share."""
        counts = np.zeros((len(texts), 256), np.float32)
        for row, text in zip(counts, texts, strict=True):
            np.add.at(row, [zlib.crc32(word.encode()) % len(row) for word in words(text)], 1)
        return counts / np.maximum(np.linalg.norm(counts, axis=1, keepdims=True), 1)

    def _predict_pair(self, pair):
        if match := re.search(re.escape(pair.concept.split()[-1]), pair.answer):
            return Prediction(0.9, sure=True, evidence=(match.span(),))
        return Prediction(0.2, sure=False, evidence=((0, 1),))
