"""From the concepts that an answer has, to its score."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum

# As many as a weight and a mark are stored with.
DECIMAL_PLACES = 6


class Rule(StrEnum):
    """What earns full marks."""

    ALL = "all"
    ANY_TWO = "two"
    ANY_ONE = "one"
    CUSTOM = "custom"


# The number of concepts that each "any" rule asks for.
ANY_COUNTS = {Rule.ANY_TWO: 2, Rule.ANY_ONE: 1}


def get_min_concept_count(rule: str) -> int:
    """Return the fewest concepts that can earn full marks under `rule`, which is a `Rule` or empty."""
    return 2 if rule == Rule.ANY_TWO else 1


def earned(weights_present: Iterable[Decimal], full_marks: Decimal, min_concept_count: int = 1) -> Decimal:
    """Return the sum of the weights, capped at `full_marks`.

    With k positive weights, where k < `min_concept_count`, the cap is k / `min_concept_count` of `full_marks`.
    """
    weights = [weight for weight in weights_present if weight]
    cap = Decimal(full_marks) * min(len(weights), min_concept_count) / min_concept_count
    return min(sum(weights, Decimal(0)), round(cap, DECIMAL_PLACES))


def full_marks_for_any(count: int, weights: Iterable[Decimal]) -> Decimal:
    """The most that lets any `count` of the concepts earn everything: the sum of the lightest."""
    return sum(sorted(weight for weight in weights if weight)[:count], Decimal(0))


def compute_full_marks(rule: Rule, weights: Sequence[Decimal]) -> Decimal:
    """Return the weight that earns full marks under any rule but CUSTOM."""
    return full_marks_for_any(ANY_COUNTS.get(rule, len(weights)), weights)


def infer_rule(weights: Sequence[Decimal], full_marks: Decimal) -> Rule:
    """Return the rule that gives every answer the score that its weights over `full_marks` give it."""
    if not weights or full_marks == sum(weights):
        return Rule.ALL
    if full_marks == compute_full_marks(Rule.ANY_ONE, weights):
        return Rule.ANY_ONE
    if full_marks == compute_full_marks(Rule.ANY_TWO, weights) == 2 * max(weights):
        return Rule.ANY_TWO
    return Rule.CUSTOM
