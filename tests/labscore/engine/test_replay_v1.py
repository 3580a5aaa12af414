"""Version 1 of the rules must keep giving what 0.1.0 gave, faults included."""

import pytest

from labscore.engine.definition import parse
from labscore.engine.replay import Act, Event
from labscore.engine.replay_v1 import BenchV1
from tests.labscore.procedures import ENZYME, GAS


@pytest.mark.parametrize(
    ("definition", "moves", "expected_values", "expected_penalty"),
    [
        (GAS, [("Gas", "Off"), ("Enzyme", "In")], [0, 1], 1),
        (GAS, [("Gas", "On"), ("Gas", "Off"), ("Enzyme", "In"), ("Enzyme", "Out")], [1, 0], 0),
        (ENZYME, [("Heat", 40.0), ("Heat", 60.0), ("Enzyme", "In"), ("Heat", 30.0)], [1, 1, 1], 1),
    ],
)
def test_bench_v1_stored_moves_score_as_released(definition, moves, expected_values, expected_penalty):
    bench = BenchV1(parse(definition), [Event(Act.MOVE, *move) for move in moves])
    assert (list(bench.reached.values()), bench.penalty_points) == (expected_values, expected_penalty)
