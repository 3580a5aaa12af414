import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labscore.authoring import READY_MADE, ready_made
from labscore.engine.bench import Bench
from labscore.engine.calibration.scorers import WeightedMean
from labscore.engine.definition import parse
from labscore.engine.instruction import next_instruction
from labscore.engine.replay import Act, Event
from labscore.engine.report import report
from labscore.engine.scoring import Rules
from tests.lab import BREW, FILL, HEAT, PERFECT, TEA, TIDY, tea_with

MICROSCOPING = parse(ready_made("microscoping"))
STANDARD, LITERAL = Rules(600), Rules(600, is_literal=True)
LOOKING = [("Lens", "4X"), ("Specimen", "On the stage"), ("Eyepieces", "Looking")]
MOVES = st.one_of(
    st.tuples(
        st.just(control.name),
        st.sampled_from(control.options) if control.options else st.floats(control.min, control.max),
    )
    for control in MICROSCOPING.controls.values()
)


def after(moves, procedure=None):
    return Bench(procedure or parse(TEA), [Event(Act.MOVE, *move) for move in moves])


def scored(bench, seconds=60, rules=STANDARD):
    return report(bench, seconds, WeightedMean(bench.procedure.outline.shares), rules)


@pytest.mark.parametrize("position", [0, 10, 25, 39, 40])
def test_the_iris_follows_the_papers_normaliser(position):
    papers = 1.104 / (1 + 0.006 * (position - 40) ** 2) - 0.104
    assert MICROSCOPING.steps["iris"].worth(position) == pytest.approx(papers, abs=0.001)


@given(st.integers(-1000, 1000), st.integers(1, 500), st.integers(1, 500))
def test_a_number_is_worth_more_the_nearer_it_is_from_either_side(target, below, above):
    water = {"name": "Water", "type": "number", "min": target - below, "max": target + above, "notch": 1}
    controls = [TEA["controls"][0], water, TEA["controls"][2]]
    step = parse(tea_with("fill", target=target) | {"controls": controls}).steps["fill"]
    for side in (range(target - below, target + 1), range(target + above, target - 1, -1)):
        worths = [step.worth(value) for value in side]
        assert (worths[0], worths[-1], worths) == (0, 1, sorted(worths))


def test_a_tolerance_says_how_far_off_is_worth_nothing():
    step = parse(tea_with("fill", tolerance=20)).steps["fill"]
    assert [round(step.worth(value), 2) for value in (180, 190, 200, 220)] == [0, 0.22, 1, 0]


def test_completion_is_flat_unless_groups_have_weights():
    groups = [group | {"weight": weight} for group, weight in zip(TEA["groups"], [3, 1], strict=True)]
    assert scored(after([FILL]))["completion"] == 20
    assert scored(after([FILL], parse(tea_with(groups=groups))))["completion"] == 75 * 2 / 5


@st.composite
def procedures(draw):
    """Steps that use the same controls again and again, each after the one before."""
    state, steps = {"Kettle": "Off", "Water": 0, "Leaves": "None"}, []
    targets = {"Kettle": ["Off", "On"], "Water": [0, 100, 200, 300], "Leaves": ["None", "Green", "Black"]}
    for number, name in enumerate(draw(st.lists(st.sampled_from(list(state)), min_size=1, max_size=10))):
        state[name] = draw(st.sampled_from([each for each in targets[name] if each != state[name]]))
        step = {"id": f"s{number}", "text": "Go on", "control": name, "target": state[name]}
        steps.append(step | {"after": [each["id"] for each in steps[-1:]]})
    return tea_with(groups=[{"name": "All", "steps": steps}])


@settings(max_examples=200)
@given(st.sampled_from([ready_made(name) for name in READY_MADE]) | procedures())
def test_following_the_instructions_earns_everything_with_no_drop(definition):
    procedure, moves = parse(definition), []
    while now := next_instruction(bench := after(moves, procedure)):
        value = bench.state[now.control.name] + now.control.notch if now.value is None else now.value
        moves.append((now.control.name, value))
    result = scored(bench)
    curve = [score for _, score in result["curve"]]
    assert (result["score"], result["costs"], curve) == (100, [], sorted(curve))


def test_a_step_keeps_its_value_for_a_later_step_but_not_for_a_mistake():
    assert after([("Lens", "4X"), ("Lens", "10X")], MICROSCOPING).reached["lens"] == 1
    assert after([("Lens", "4X"), ("Lens", "None"), ("Fine focus", 1)], MICROSCOPING).reached["lens"] == 0


def test_focusing_counts_only_while_looking_and_may_come_first():
    focus = ("Coarse focus", 26)
    assert after([focus], MICROSCOPING).reached["focus4"] == 0
    assert after([focus, *LOOKING], MICROSCOPING).reached["focus4"] == 1
    assert after(LOOKING, MICROSCOPING).reached["focus4"] == 0


def test_a_penalty_is_charged_once():
    result = scored(after([HEAT, TIDY, HEAT, FILL, BREW, TIDY]))
    assert (result["penalty_points"], result["score"]) == (5, pytest.approx(100 * math.exp(-5 / 50)))


@pytest.mark.parametrize(
    ("seconds", "rules", "expected"),
    [(1, STANDARD, 100), (600, STANDARD, 100), (1200, STANDARD, 77.88), (1200, Rules(600, extra=600), 100)],
)
def test_only_time_over_the_allowance_counts(seconds, rules, expected):
    assert scored(after(PERFECT), seconds, rules)["score"] == pytest.approx(expected, abs=0.01)


def test_not_tidying_up_costs_a_tenth():
    assert scored(after([FILL, HEAT, BREW]))["score"] == 90


def test_the_literal_formula_punishes_good_work():
    assert scored(after([FILL, HEAT, BREW]), 600, LITERAL)["score"] == 0
    assert scored(after(PERFECT), 600, LITERAL)["score"] == 70
    assert scored(after(PERFECT), 300, LITERAL)["score"] == pytest.approx(70 * math.exp(-0.5 / 4))


@given(st.lists(MOVES, max_size=30), st.integers(0, 5000), st.booleans())
def test_the_costs_and_the_score_add_up_to_100(moves, seconds, is_literal):
    result = scored(after(moves, MICROSCOPING), seconds, Rules(600, is_literal))
    assert 0 <= result["score"] <= result["completion"] <= 100
    assert result["score"] + sum(cost["points"] for cost in result["costs"]) == pytest.approx(100, abs=0.03)


@given(st.lists(MOVES, max_size=30))
def test_tidying_up_never_lowers_completion(moves):
    tidying = [(control.name, control.put_back) for control in MICROSCOPING.to_put_back]
    before, tidied = (scored(after(each, MICROSCOPING))["completion"] for each in (moves, moves + tidying))
    assert tidied >= before
