from dataclasses import asdict
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from grading.engine.training.recipe import COMPARISONS, LIMITS, Balancing, Input, Pooling, Pretraining, Recipe
from grading.fine_tuning.recipe_wording import worded


def _limits(name: str) -> dict[str, Any]:
    return dict(zip(["min_value", "max_value"], LIMITS[name], strict=True))


class RecipeForm(forms.Form):
    input = forms.ChoiceField(label=_("What the model reads"), choices=worded(Input.choices()))
    pooling = forms.ChoiceField(label=_("How it sums up what it read"), choices=worded(Pooling.choices()))
    balancing = forms.ChoiceField(label=_("Class balancing"), choices=worded(Balancing.choices()))
    pretraining = forms.ChoiceField(label=_("Before fine-tuning"), choices=worded(Pretraining.choices()))
    pretraining_epochs = forms.IntegerField(label=_("Passes over the texts"), **_limits("pretraining_epochs"))
    new_word_uses = forms.IntegerField(label=_("Add words used more often than"), **_limits("new_word_uses"))
    epochs = forms.IntegerField(label=_("Passes over the decisions (epochs)"), **_limits("epochs"))
    max_length = forms.IntegerField(label=_("Tokens read at a time"), **_limits("max_length"))
    dropout = forms.FloatField(label=_("Dropout"), **_limits("dropout"))
    learning_rate = forms.FloatField(label=_("Learning rate"), **_limits("learning_rate"))
    seed = forms.IntegerField(label=_("Seed"), help_text=_("The same seed gives the same split."), **_limits("seed"))
    frozen_encoder = forms.BooleanField(label=_("Train the last layer only (frozen encoder)"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Left as a float, the learning rate would show as 2e-05.
        self.initial = asdict(Recipe()) | {"learning_rate": f"{Decimal(str(Recipe().learning_rate)):f}"}

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self.cleaned_data)


class ComparisonForm(forms.Form):
    comparison = forms.ChoiceField(label=_("What to compare"), choices=worded([(name, name) for name in COMPARISONS]))
    seeds = forms.IntegerField(label=_("Runs of each recipe (seeds)"), min_value=3, max_value=20, initial=5)
