"""What a sequence of moves earns under the current rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labscore.authoring import ready_made
from labscore.engine.bench import Bench
from labscore.engine.calibration.scorers import WeightedMean
from labscore.engine.definition import parse
from labscore.engine.instruction import next_instruction
from labscore.engine.replay import Act, Event
from labscore.engine.report import report
from labscore.engine.scoring import Rules
from tests.labscore.procedures import ENZYME, GAS, MICROSCOPE_MOVES, MICROSCOPE_TIDY_MOVES, build_definition
from tests.labscore.strategies import draw_correct_moves, draw_tidy_moves, generate_procedures

MICROSCOPE = ready_made("microscoping")
ADD_ENZYME = ("Enzyme", "In")
# Two steps on one slider, with no other step between them.
RAMP = build_definition(("Heat", 30), ("Heat", 60))
CYCLE = build_definition(("Heat", 60), ("Enzyme", "In"), ("Heat", 30), ("Gas", "On"), ("Heat", 60))


def replay_moves(procedure, moves):
    procedure = parse(procedure) if isinstance(procedure, dict) else procedure
    return Bench(procedure, [Event(Act.MOVE, name, procedure.control(name).checked(value)) for name, value in moves])


def compute_report(procedure, moves):
    bench = replay_moves(procedure, moves)
    return report(bench, 60, WeightedMean(bench.procedure.outline.shares), Rules(600))


def move_heat(*positions):
    return [("Heat", position) for position in positions]


SWEEP = move_heat(*range(1, 101), *range(99, -1, -1))


@pytest.mark.parametrize(
    ("definition", "moves"),
    [
        pytest.param(GAS, [("Gas", "Off"), ADD_ENZYME], id="start position confirmed"),
        pytest.param(GAS, [("Gas", "Off"), ("Gas", "Off"), ADD_ENZYME], id="confirmed twice"),
        pytest.param(ENZYME, [*move_heat(40, 60), ADD_ENZYME, *move_heat(30)], id="stop short of the target"),
        pytest.param(ENZYME, [*move_heat(30, 60), ADD_ENZYME, *move_heat(30)], id="stop on a later target"),
        pytest.param(ENZYME, [*move_heat(30), ("Gas", "On"), *move_heat(60), ADD_ENZYME, *move_heat(30)], id="pause"),
        pytest.param(ENZYME, [*move_heat(90, 30, 60), ADD_ENZYME, *move_heat(70, 10, 30)], id="overshoot"),
        pytest.param(ENZYME, [*move_heat(60), ADD_ENZYME, *move_heat(27, 30, 0)], id="correct and tidy"),
        pytest.param(ENZYME, [*SWEEP, *move_heat(60), ADD_ENZYME, *move_heat(30)], id="explore first"),
        pytest.param(build_definition(("Heat", None), ("Heat", 60)), move_heat(5, 20, 60, 0), id="test and then set"),
        pytest.param(build_definition(("Heat", 60), ("Heat", None)), move_heat(20, 60, 70), id="set and then test"),
        pytest.param(RAMP, move_heat(30, 60), id="typed ramp"),
        pytest.param(RAMP, move_heat(35, 30, 65, 60, 0), id="ramp with overshoots"),
        pytest.param(CYCLE, [*move_heat(55, 36, 64, 60), ADD_ENZYME, *move_heat(30), ("Gas", "On"), *move_heat(60)]),
        pytest.param(MICROSCOPE, MICROSCOPE_MOVES + MICROSCOPE_TIDY_MOVES, id="microscope tidied"),
        pytest.param(
            MICROSCOPE,
            [*MICROSCOPE_MOVES, ("Iris", 30), ("Condenser", 15), ("Iris", 1), *MICROSCOPE_TIDY_MOVES],
            id="two sliders tidied in turns",
        ),
    ],
)
def test_bench_correct_work_earns_full_score(definition, moves):
    result = compute_report(definition, moves)
    assert (result["score"], result["costs"]) == (100, [])


@pytest.mark.parametrize(
    ("definition", "moves", "expected_values", "expected_penalty"),
    [
        pytest.param(GAS, [], [0, 0], 0, id="nothing done"),
        pytest.param(GAS, [ADD_ENZYME], [0, 1], 1, id="check skipped"),
        pytest.param(GAS, [ADD_ENZYME, ("Gas", "Off")], [1, 1], 1, id="checked late"),
        pytest.param(GAS, [("Gas", "Off"), ADD_ENZYME, ("Gas", "On")], [0, 1], 0, id="check made false"),
        pytest.param(ENZYME, [("Heat", 0), ("Enzyme", "Out"), ("Gas", "Off")], [0, 0, 0], 0, id="all confirmed"),
        pytest.param(ENZYME, [*move_heat(60, 30), ADD_ENZYME], [1, 1, 1], 1, id="cooled early"),
        pytest.param(ENZYME, [*move_heat(60, 31), ADD_ENZYME], [1, 1, 1], 1, id="cooled early and roughly"),
        pytest.param(ENZYME, [*move_heat(30), ADD_ENZYME, *move_heat(60)], [1, 1, 1], 2, id="reverse order"),
        pytest.param(ENZYME, [*move_heat(40), ADD_ENZYME, *move_heat(30)], [0.4, 1, 1], 0, id="underheated"),
        pytest.param(ENZYME, [*move_heat(60), ADD_ENZYME, *move_heat(50)], [1, 1, 0.5], 0, id="undercooled"),
        pytest.param(ENZYME, [ADD_ENZYME, *move_heat(31)], [0, 1, 1], 1, id="heating skipped"),
        pytest.param(ENZYME, move_heat(60, 0), [1, 0, 0], 0, id="gave up and tidied"),
        pytest.param(ENZYME, SWEEP * 3, [0, 0, 0], 0, id="sweeps"),
        pytest.param(ENZYME, [*SWEEP, ADD_ENZYME, *SWEEP], [0, 1, 0], 1, id="sweep for each step"),
        pytest.param(ENZYME, [*SWEEP[:100], ADD_ENZYME, *SWEEP[100:]], [0, 1, 0], 1, id="half a sweep for each step"),
        pytest.param(RAMP, move_heat(30, 60, 100, 60, 30, 0), [0, 0], 0, id="coarse sweep"),
        pytest.param(RAMP, SWEEP, [0, 0], 0, id="sweep over consecutive steps"),
        pytest.param(RAMP, move_heat(29, 60), [1, 1], 0, id="rough ramp"),
        pytest.param(RAMP, move_heat(60), [0, 1], 1, id="ramp skipped"),
    ],
)
def test_bench_mistake_costs_value_or_penalty(definition, moves, expected_values, expected_penalty):
    bench = replay_moves(definition, moves)
    assert [round(value, 1) for value in bench.reached.values()] == expected_values
    assert bench.penalty_points == expected_penalty
    assert compute_report(definition, moves)["score"] < 100


def test_bench_step_reset_before_later_steps_is_undone():
    index = MICROSCOPE_MOVES.index(("Iris", 40)) + 1
    moves = [*MICROSCOPE_MOVES[:index], ("Iris", 0), *MICROSCOPE_MOVES[index:]]
    assert replay_moves(MICROSCOPE, moves).reached["iris"] == 0


def test_bench_wrong_option_counts_against_the_step_in_hand():
    definition = build_definition(("Dye", "Red"), ("Enzyme", "In"), ("Dye", "Blue"))
    assert list(replay_moves(definition, [("Dye", "Red"), ("Dye", "Green")]).reached.values()) == [0, 0, 0]
    assert list(replay_moves(definition, [("Dye", "Red"), ADD_ENZYME, ("Dye", "Green")]).reached.values()) == [1, 1, 0]


def test_bench_preset_step_done_early_is_penalised():
    bench = replay_moves(ready_made("tbe"), [("Boric acid", 17.4), ("On the scale", "First dish")])
    assert (bench.reached["boric"], bench.penalty_points) == (1, 3)


def test_settled_penalty_points_slider_on_later_target_waits_for_next_step():
    assert replay_moves(ENZYME, move_heat(30)).settled_penalty_points == 0
    assert replay_moves(ENZYME, [*move_heat(30), ADD_ENZYME]).settled_penalty_points == 2


def test_timeline_slider_shows_only_its_settings():
    bench = replay_moves(RAMP, move_heat(10, 20, 30, 40, 60, 60))
    assert [moment.words for moment in bench.timeline] == ["Heat: 30 → 60", "Heat: 60, confirmed"]


@settings(max_examples=200)
@given(generate_procedures(), st.data())
def test_bench_any_procedure_done_in_order_and_tidied_earns_full_score(procedure, data):
    moves = draw_correct_moves(data.draw, procedure)
    result = compute_report(procedure, moves + draw_tidy_moves(data.draw, procedure, moves))
    assert (result["score"], result["costs"]) == (100, [])


@given(generate_procedures())
def test_next_instruction_any_procedure_leads_to_full_score(procedure):
    moves = []
    while instruction := next_instruction(bench := replay_moves(procedure, moves)):
        control, position = instruction.control, instruction.value
        if position is None:
            position = next(each for each in control.options or (0, 1) if each != bench.state[control.name])
        moves.append((control.name, position))
        assert len(moves) < 100
    assert compute_report(procedure, moves)["score"] == 100


@given(st.sampled_from([MICROSCOPE, ready_made("tbe"), ENZYME, CYCLE]).map(parse), st.data())
def test_bench_slider_hunting_for_each_target_earns_full_score(procedure, data):
    moves = []
    for step in procedure.working_order:
        control = step.control
        moves += step.only_while.items()
        if not control.options:
            tries = data.draw(
                st.lists(st.integers(int(control.min) + 1, int(control.max) - 1), max_size=3, unique=True)
            )
            moves += [(control.name, position) for position in tries]
        moves += [
            (control.name, each) for each in ([control.max, control.min] if step.target is None else [step.target])
        ]
    moves += [(control.name, control.start) for control in data.draw(st.permutations([*procedure.controls.values()]))]
    assert compute_report(procedure, moves)["score"] == 100


@given(st.integers(0, len(MICROSCOPE_MOVES)), st.permutations([*parse(MICROSCOPE).controls.values()]))
def test_bench_tidying_after_any_number_of_steps_keeps_them(move_count, controls):
    moves = MICROSCOPE_MOVES[:move_count]
    tidied = replay_moves(MICROSCOPE, moves + [(control.name, control.start) for control in controls])
    assert tidied.reached == replay_moves(MICROSCOPE, moves).reached


@given(generate_procedures())
def test_bench_no_moves_earn_nothing(procedure):
    assert compute_report(procedure, [])["score"] == 0


@given(st.lists(st.integers(1, 99), min_size=1, max_size=6), st.integers(1, 3))
def test_bench_slider_swept_across_its_range_earns_nothing(targets, sweep_count):
    assert compute_report(build_definition(*(("Heat", each) for each in targets)), SWEEP * sweep_count)["score"] == 0


@given(st.permutations([("Heat", 60), ("Enzyme", "In"), ("Gas", "On"), ("Dye", "Red")]), st.data())
def test_bench_any_other_order_is_penalised(steps, data):
    moves = data.draw(st.permutations(steps).filter(lambda order: order != steps))
    result = compute_report(build_definition(*steps), moves)
    assert result["completion"] == 100
    assert result["score"] < 100
