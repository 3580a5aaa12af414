"""Choosing the sentences to highlight."""

import numpy as np

from grading.engine.reader import Reading
from grading.engine.types import Pair, Span
from grading.engine.wording import extract_ngrams

# Beside the likeliest sentence, another is highlighted if its evidence logit is positive and it adds more than this
# fraction of the concept's n-grams.
MIN_ADDED_COVERAGE = 0.35


def select_evidence(pair: Pair, reading: Reading) -> list[Span]:
    """Return at least one span, the likeliest first."""
    logits = reading.evidence_logits.max(0)
    ranking = np.argsort(-logits, kind="stable")
    uncovered = extract_ngrams(pair.concept)
    min_added_count = MIN_ADDED_COVERAGE * len(uncovered)
    spans: list[Span] = []
    for index in ranking[: max(1, (logits > 0).sum())]:
        added = uncovered & extract_ngrams(pair.answer[slice(*reading.spans[index])])
        if not spans or len(added) > min_added_count:
            spans.append(reading.spans[index])
            uncovered -= added
    return spans
