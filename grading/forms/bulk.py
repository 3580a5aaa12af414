import re

from django import forms

from grading.bulk.rulings import Ruling
from grading.forms.review import IdsField
from grading.models import Rubric


class TicksForm(forms.Form):
    """What the tutor left ticked, beside what came ticked and unticked."""

    present = IdsField(required=False)
    suggested_present = IdsField(required=False)
    suggested_absent = IdsField(required=False)

    def _ticks(self) -> list[tuple[int, bool, bool]]:
        data = self.cleaned_data
        shown = data["suggested_present"] | data["suggested_absent"]
        return [(pk, pk in data["present"], pk in data["suggested_present"]) for pk in sorted(shown)]


class ConceptListForm(TicksForm):
    """Its ids are answers'."""

    def rulings(self, concept_id: int) -> list[Ruling]:
        return [Ruling(pk, concept_id, present, suggested) for pk, present, suggested in self._ticks()]


class GroupForm(TicksForm):
    """Its ticks are on concepts, and hold for each answer that the tutor left in the group."""

    answers = IdsField(required=False)

    def rulings(self) -> list[Ruling]:
        ticks = self._ticks()
        return [Ruling(pk, *tick) for pk in self.cleaned_data["answers"] for tick in ticks]

    def clean(self) -> None:
        data = self.cleaned_data
        if len(data.get("suggested_present", ())) + len(data.get("suggested_absent", ())) > Rubric.MOST_CONCEPTS:
            raise forms.ValidationError("More concepts than a rubric has.")


class SampleForm(forms.Form):
    present = IdsField(required=False)


class RulingsField(forms.Field):
    """Each value is `concept_id:present:suggested:response_ids`, as in `7:0:1:12 15`."""

    widget = forms.MultipleHiddenInput
    PATTERN = re.compile(r"([0-9]{1,18}):([01]):([01]):([0-9 ]+)")

    def to_python(self, value: list[str] | None) -> list[Ruling]:
        rulings = []
        for text in value or []:
            if (match := self.PATTERN.fullmatch(text)) is None:
                raise forms.ValidationError("A ruling must be concept_id:present:suggested:response_ids.")
            concept_id, present, suggested, response_ids = match.groups()
            for response_id in IdsField().clean([response_ids]):
                rulings.append(Ruling(response_id, int(concept_id), present == "1", suggested == "1"))
        return rulings


class ReplaceVerdictsForm(forms.Form):
    rulings = RulingsField(required=False)
    last_seen_mark = forms.IntegerField(min_value=0)
    # The page to return to.
    tool = forms.ChoiceField(choices=[(tool, tool) for tool in ("groups", "concepts", "sure")])
