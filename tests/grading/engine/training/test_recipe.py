import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from grading.engine.training.recipe import COMPARISONS, Input, Pooling, Recipe


def test_a_recipe_survives_json_with_its_labels():
    recipe = Recipe(input=Input.QCONC, pooling=Pooling.MAX, dropout=0.4)
    restored = Recipe(**json.loads(json.dumps(asdict(recipe))))
    assert restored == recipe
    assert (restored.pooling.value, restored.pooling.label) in Pooling.choices()


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"input": "BOTH"}, "Input must be one of: CONC, QCONC, REF, QREF"),
        ({"dropout": 1}, "Dropout must be a number from 0.0 to 0.9"),
        ({"dropout": float("nan")}, "Dropout must be"),
        ({"max_length": 513}, "Max length must be a whole number from 32 to 512"),
        ({"epochs": 2.5}, "Epochs must be a whole number"),
        ({"epochs": True}, "Epochs must be a whole number"),
        ({"seed": "1"}, "Seed must be a whole number"),
        ({"frozen_encoder": "no"}, "Frozen encoder must be true or false"),
    ],
)
def test_a_bad_choice_says_what_is_allowed(choices, message):
    with pytest.raises(ValueError, match=message):
        Recipe(**choices)


def test_only_concept_models_can_be_activated():
    assert [choice for choice in Input if Recipe(input=choice).can_activate] == [Input.CONC, Input.QCONC]


@pytest.mark.parametrize("recipes", COMPARISONS.values(), ids=COMPARISONS)
def test_a_ready_made_comparison_varies_one_choice_of_the_default(recipes):
    default = asdict(Recipe())
    varied = {name for recipe in recipes.values() for name, value in asdict(recipe).items() if value != default[name]}
    assert len(varied) == 1
    assert Recipe() in recipes.values()


def test_what_the_web_process_needs_loads_no_heavy_library():
    script = (
        "import sys; from grading.engine.training import examples, recipe, report;"
        "print(sorted({'torch', 'transformers', 'scipy', 'django'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
