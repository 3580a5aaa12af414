"""Model-written procedures whose steps share controls, and the moves that complete the microscope."""

CONTROLS = [
    {"name": "Heat", "type": "number", "max": 100, "notch": 1},
    {"name": "Enzyme", "type": "switch", "options": ["Out", "In"]},
    {"name": "Gas", "type": "switch"},
    {"name": "Dye", "type": "choice", "options": ["None", "Red", "Green", "Blue"]},
]


def build_definition(*targets):
    """Return a procedure with a step for each (control name, target), each after the one before."""
    steps = [
        {"id": f"s{index}", "text": f"Set {name} to {target}", "control": name, "target": target}
        | {"after": [f"s{index - 1}"] if index else []}
        for index, (name, target) in enumerate(targets)
    ]
    return {"title": "Assay", "controls": CONTROLS, "groups": [{"name": "All", "steps": steps}]}


GAS = build_definition(("Gas", "Off"), ("Enzyme", "In"))
ENZYME = build_definition(("Heat", 60), ("Enzyme", "In"), ("Heat", 30))

MICROSCOPE_MOVES = [
    *[("Plug", "In"), ("Light switch", "On"), ("Light intensity", 20), ("Iris", 40), ("Condenser", 20), ("Lens", "4X")],
    *[("Coarse focus", 3), ("Fine focus", 3), ("Stage knob", 1), ("Specimen holder knob", 1)],
    *[("Specimen", "On the stage"), ("Eyepieces", "Looking"), ("Coarse focus", 26), ("Lens", "10X")],
    *[("Coarse focus", 33), ("Lens", "40X"), ("Fine focus", 21), ("Lens", "100X"), ("Fine focus", 31)],
]
MICROSCOPE_TIDY_MOVES = [
    *[("Eyepieces", "Not looking"), ("Iris", 0), ("Condenser", 0)],
    *[("Specimen", "In its box"), ("Light intensity", 0), ("Light switch", "Off"), ("Plug", "Out")],
]
