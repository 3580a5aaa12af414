"""From suggestions on concepts to a verdict on each answer, to set them beside REF and QREF."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from grading.engine.training.examples import Example, answer_key, passed_answers


def passing_share(training: Sequence[Example]) -> float:
    """The share of its concepts that best tells a passed answer from a failed one, by the tutors' own decisions."""
    shares = _shares(training, [example.present for example in training])
    passed = passed_answers(training)
    return max(
        sorted({*shares, 1.0} - {0.0}),
        key=lambda line: sum((share >= line) == verdict for share, verdict in zip(shares, passed, strict=True)),
    )


def verdicts(examples: Sequence[Example], found: Sequence[bool], needed_share: float) -> list[bool]:
    return [share >= needed_share for share in _shares(examples, found)]


def _shares(examples: Sequence[Example], found: Sequence[bool]) -> list[float]:
    by_answer = defaultdict(list)
    for example, present in zip(examples, found, strict=True):
        by_answer[answer_key(example.pair)].append(present)
    return [fmean(concepts) for concepts in by_answer.values()]
