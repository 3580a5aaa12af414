"""Measures the Check tag, and the coverage of the estimate of the errors left, as a tutor reviews least sure first.

python -m bench.desk.doubt DATA [SET ...]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean

from bench.desk.simulation import MEASURING_SETS, ReviewState, load_questions, review_question
from grading.engine.check_flag import needs_check
from grading.engine.error_estimate import ConceptData, cross_validate, estimate_error_range

# The numbers of decided answers at which the estimate is checked, for the questions that have more answers.
DECIDED_COUNTS = (0, 2, 5, 10, 20, 40)


def build_concept_data(state: ReviewState) -> list[ConceptData]:
    copy_counts: dict[str, Counter] = defaultdict(Counter)
    for answer, suggestions in zip(state.undecided, state.suggestions, strict=True):
        for concept, prediction in suggestions.items():
            copy_counts[concept][answer[concept].answer, prediction.probability] += 1
    examples = state.examples
    return [
        ConceptData(
            [probability for _, probability in counts], list(counts.values()), cross_validate(examples[concept])
        )
        for concept, counts in copy_counts.items()
    ]


def format_check_columns(states: Sequence[ReviewState]) -> str:
    outcomes = [(needs_check(prediction), is_wrong) for state in states for prediction, is_wrong in state.outcomes]
    fractions = [
        fmean(is_flagged for is_flagged, _ in outcomes),
        fmean([is_flagged for is_flagged, is_wrong in outcomes if is_wrong] or [1]),
    ]
    return " | ".join(f"{fraction:.0%}" for fraction in fractions)


def format_estimate_columns(states: Sequence[ReviewState]) -> str:
    ranges = [estimate_error_range(build_concept_data(state)) for state in states]
    error_counts = [sum(is_wrong for _, is_wrong in state.outcomes) for state in states]
    results = list(zip(ranges, error_counts, strict=True))
    coverage = fmean(bounds.lower <= error_count <= bounds.upper for bounds, error_count in results)
    above_fraction = fmean(error_count > bounds.upper for bounds, error_count in results)
    lower, upper = fmean(bounds.lower for bounds in ranges), fmean(bounds.upper for bounds in ranges)
    return f"{fmean(error_counts):.1f} | {lower:.1f} to {upper:.1f} | {coverage:.0%} | {above_fraction:.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=MEASURING_SETS)
    arguments = parser.parse_args()
    print("| set | decided | questions | tagged | errors tagged | errors left | range | in range | above range |")
    print("|---|" + "--:|" * 8)
    for set_name in arguments.sets:
        states = defaultdict(list)
        for answers in load_questions(arguments.data, set_name):
            for state in islice(review_question(answers), max(DECIDED_COUNTS) + 1):
                states[len(state.decided)].append(state)
        for count in (count for count in DECIDED_COUNTS if states[count]):
            columns = [format_check_columns(states[count]), format_estimate_columns(states[count])]
            print(f"| `{set_name}` | {count} | {len(states[count])} | {' | '.join(columns)} |", flush=True)


if __name__ == "__main__":
    main()
