"""Hypothesis strategies for valid procedures, and for the moves of a learner who does one correctly."""

from hypothesis import strategies as st

from labscore.engine.definition import parse

# Few positions, so that targets, conditions and rest positions often coincide.
POSITIONS = {"switch": ["Off", "On"], "choice": ["A", "B", "C"], "number": list(range(9))}


@st.composite
def generate_procedures(draw):
    controls, positions = [], {}
    for index in range(draw(st.integers(1, 4))):
        name, kind = f"c{index}", draw(st.sampled_from(["number", "number", "switch", "choice"]))
        positions[name] = st.sampled_from(POSITIONS[kind])
        control = {"name": name, "type": kind, "start": draw(positions[name])}
        control |= {"max": 8, "notch": 1} if kind == "number" else {"options": POSITIONS[kind]}
        controls.append(control | {"put_back": draw(st.none() | positions[name])})
    steps = []
    for index in range(draw(st.integers(1, 8))):
        name = draw(st.sampled_from(list(positions)))
        conditions = {other: each for other, each in positions.items() if other != name and not draw(st.integers(0, 4))}
        step = {
            "id": f"s{index}",
            "text": "Step",
            "control": name,
            "target": draw(positions[name]) if draw(st.integers(0, 5)) < 5 else None,
            "tolerance": draw(st.sampled_from([None, None, 2])),
            "after": [each["id"] for each in steps if draw(st.booleans())],
            "while": draw(st.fixed_dictionaries(conditions)),
        }
        steps.append(step)
    listed_steps = draw(st.just(steps) | st.permutations(steps))
    return parse({"title": "Generated", "controls": controls, "groups": [{"name": "All", "steps": listed_steps}]})


def draw_path(draw, control, start, end):
    """Return the moves from `start` to `end`. A slider stops at any of the notches between them."""
    if control.options:
        return [(control.name, end)]
    notches = range(int(start), int(end), 1 if end > start else -1)[1:]
    is_notch_by_notch = draw(st.booleans())
    return [(control.name, each) for each in notches if is_notch_by_notch or draw(st.booleans())] + [
        (control.name, end)
    ]


def draw_correct_moves(draw, procedure):
    """Return moves that do every step in order. A control that is already on its target is confirmed."""
    state = {name: control.start for name, control in procedure.controls.items()}
    steps, moves = procedure.working_order, []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        control, target = step.control, step.target
        if target is None:
            target = draw(st.sampled_from([each for each in POSITIONS[control.type] if each != state[control.name]]))
        for name, value in step.only_while.items():
            if state[name] != value:
                moves += draw_path(draw, procedure.controls[name], state[name], value)
                state[name] = value
        # Where a slider's step with no target adjoins another of its steps, no path shows where one of them ends.
        is_shared_slider = following is not None and following.control is control and not control.options
        is_ambiguous = is_shared_slider and None in (step.target, following.target)
        if is_ambiguous and step.target is None:
            moves.append((control.name, target))
        else:
            moves += draw_path(draw, control, state[control.name], target)
        moves += [(control.name, target)] * is_ambiguous
        state[control.name] = target
    return moves


def draw_tidy_moves(draw, procedure, earlier_moves):
    """Return moves that put every control back, or else to its start, in any order."""
    state = {name: control.start for name, control in procedure.controls.items()} | dict(earlier_moves)
    moves = []
    for control in draw(st.permutations(list(procedure.controls.values()))):
        rest = control.start if control.put_back is None else control.put_back
        if state[control.name] != rest:
            moves += draw_path(draw, control, state[control.name], rest)
    return moves
