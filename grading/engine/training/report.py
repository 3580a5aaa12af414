"""What a training run or a comparison measured. `dataclasses.asdict` makes JSON of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Figures:
    """Each from 0 to 1. For whole answers, "absent" means failed."""

    accuracy: float
    macro_f1: float
    f1_absent: float


@dataclass(frozen=True)
class HeldOut:
    """The tuned model and the current engine on the same decisions."""

    decisions: int
    absent: int
    questions: int
    tuned: Figures
    current: Figures


@dataclass(frozen=True)
class Report:
    # None where too little could be held out.
    unseen_answers: HeldOut | None
    unseen_questions: HeldOut | None
    training_decisions: int
    # Only the paper's recipe sets the fields below.
    # With REF and QREF, every count and figure is of whole answers.
    whole_answers: bool = False
    validation_decisions: int = 0
    # Counted from 1.
    best_epoch: int | None = None
    validation_macro_f1: list[float] = field(default_factory=list)
    added_words: int = 0
    # Decisions whose concept or question did not fit beside the answer. An answer is never shortened.
    shortened_decisions: int = 0


@dataclass(frozen=True)
class Spread:
    mean: float
    standard_deviation: float
    by_seed: list[float]


@dataclass(frozen=True)
class Standing:
    """One recipe in a comparison. The rank and the first three figures are on unseen answers."""

    label: str
    # By macro-F1, and 1 is the best.
    mean_rank: float
    accuracy: Spread
    macro_f1: Spread
    f1_absent: Spread
    unseen_questions_macro_f1: Spread | None


@dataclass(frozen=True)
class Comparison:
    # The best comes first.
    standings: list[Standing]
    seeds: int
    # Once REF or QREF takes part, every recipe is judged on whether whole answers pass.
    whole_answers: bool
    friedman_statistic: float
    p_value: float
    reading: str


def measure(truth: Sequence[bool], found: Sequence[bool]) -> Figures:
    outcomes = list(zip(truth, found, strict=True))
    wrong = sum(expected != got for expected, got in outcomes)

    def f1(kind: bool) -> float:
        hits = outcomes.count((kind, kind))
        return 2 * hits / (2 * hits + wrong) if hits or wrong else 1.0

    return Figures(1 - wrong / len(outcomes), (f1(False) + f1(True)) / 2, f1(False))
