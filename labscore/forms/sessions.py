from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labscore.engine.calibration import genetic
from labscore.engine.calibration.labels import LEVELS
from labscore.forms.learners import LearnerField
from labscore.models import ExtraTime, Procedure
from labscore.wording import worded
from tutormark.courses.forms.fields import TableField
from tutormark.courses.forms.uploads import EncodingField
from tutormark.courses.models import Course


class WatchForm(forms.Form):
    def __init__(self, procedure: Procedure, *args: Any) -> None:
        super().__init__(*args)
        self.fields["learner"] = LearnerField(procedure.course, required=False)
        self.fields["question"] = forms.ModelChoiceField(
            procedure.questions.filter(question__is_dropped=False).select_related("question__assessment"),
            label=_("It counts for"),
            required=False,
            empty_label=_("No mark"),
        )


class GrantForm(forms.Form):
    def __init__(self, course: Course, *args: Any) -> None:
        super().__init__(*args)
        self.fields["learner"] = LearnerField(course)
        self.fields["grant"] = forms.ChoiceField(
            label=_("Time"), choices=ExtraTime.Grant, initial=ExtraTime.Grant.QUARTER
        )


class UploadForm(forms.Form):
    table = TableField(label=gettext_lazy("Table"))
    encoding = EncodingField()


class KeyedRadios(forms.RadioSelect):
    """The first letter of an option's value chooses it."""

    def create_option(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(*args, **kwargs)
        option["attrs"]["data-key"] = option["value"][0].lower()
        return option


class JudgementForm(forms.Form):
    score = forms.IntegerField(
        label=gettext_lazy("How complete was it, from 0 to 100?"),
        min_value=0,
        max_value=100,
        widget=forms.NumberInput({"autofocus": True, "autocomplete": "off", "data-keys-in-field": True}),
    )
    level = forms.ChoiceField(
        label=gettext_lazy("Level"), choices=lambda: [(level, worded(level)) for level in LEVELS], widget=KeyedRadios
    )


class BreedingForm(forms.Form):
    fitness = forms.ChoiceField(
        label=gettext_lazy("Fitness"),
        choices=[(name, name.capitalize()) for name in genetic.FITNESSES],
        initial=genetic.Breeding.fitness,
    )
    mutation = forms.ChoiceField(
        label=gettext_lazy("Mutation"),
        choices=[(name, name.capitalize()) for name in genetic.MUTATIONS],
        initial=genetic.Breeding.mutation,
    )
