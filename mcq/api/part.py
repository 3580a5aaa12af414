import re
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from rest_framework import serializers

from mcq import keys
from mcq.engine.keys import MOST_OPTIONS, Style
from mcq.engine.schemes import Scheme
from mcq.forms.answers import TicksField
from mcq.forms.editor import LONGEST, TRUE_FALSE
from tutormark.api.checking import Strict, as_rows
from tutormark.api.parts import Part
from tutormark.courses.models import Question


class OptionSerializer(Strict):
    letter = serializers.RegexField("^[A-Z]$", required=False, help_text="When editing, the letter that it has now.")
    text = serializers.CharField(max_length=LONGEST)
    is_right = serializers.BooleanField(default=False)
    feedback = serializers.CharField(max_length=LONGEST, allow_blank=True, required=False)


class KeySerializer(Strict):
    """How a choice question is scored. Experts' values and networks are set on the site."""

    style = serializers.ChoiceField([style.value for style in Style], default=Style.SINGLE.value)
    scheme = serializers.ChoiceField([scheme.value for scheme in Scheme], default=Scheme.ALL_OR_NOTHING.value)
    shuffles = serializers.BooleanField(default=False)
    options = OptionSerializer(many=True, min_length=2, max_length=MOST_OPTIONS)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        # The editor writes these words itself, whatever it is given.
        if given["style"] == Style.TRUE_FALSE and [each["text"].title() for each in given["options"]] != TRUE_FALSE:
            raise serializers.ValidationError({"options": "These are True and then False."})
        return given


class ChoicePart(Part):
    key = keys.KIND
    serializer = KeySerializer

    def scoring(self, questions: Sequence[Question]) -> dict[int, object]:
        return {pk: version.key for pk, version in keys.in_force(question.pk for question in questions).items()}

    def form_data(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {name: given[name] for name in ("style", "scheme", "shuffles")} | as_rows("option", given["options"])

    def read_answers(self, texts: Mapping[Question, str]) -> dict[Question, str]:
        versions = keys.in_force(question.pk for question in texts)
        answers = {}
        for question, text in texts.items():
            key = versions[question.pk].key
            try:
                field = TicksField(key, key.options, is_multi=key.is_multi)
                answers[question] = field.clean(re.sub(r"[\s,;]", "", text).upper())
            except forms.ValidationError:
                wanted = f"{'any' if key.is_multi else 'one'} of the letters {key.letters}"
                raise serializers.ValidationError({"answers": f"The question {question.pk} takes {wanted}."}) from None
        return answers


PART = ChoicePart()
