from collections.abc import Sequence

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from tutormark.courses import regrades
from tutormark.courses.forms.fields import FigureField, TextField
from tutormark.courses.kinds import Tick
from tutormark.courses.models import Response
from tutormark.courses.models.regrades import LONGEST_MESSAGE


class AskForm(forms.Form):
    reason = TextField(
        label=_("Why should this mark change?"),
        rows=5,
        max_length=LONGEST_MESSAGE,
        help_text=_("Point to the part of your answer that was overlooked. The answer itself can't be changed."),
    )


class ReplyForm(forms.Form):
    seen_mark = forms.IntegerField(widget=forms.HiddenInput, required=False)
    present = forms.TypedMultipleChoiceField(
        label=_("Concepts that the answer has"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    score = FigureField(
        label=_("New score (%)"),
        required=False,
        min_value=0,
        max_value=100,
        decimal_places=2,
        help_text=_("Leave it empty to keep the score as it is now."),
    )
    text = TextField(label=_("Your reply"), rows=4, max_length=LONGEST_MESSAGE)

    def __init__(self, data: QueryDict | None, mark_id: int | None, ticks: Sequence[Tick]) -> None:
        present = [tick.concept_id for tick in ticks if tick.is_present]
        super().__init__(data, initial={"seen_mark": mark_id, "present": present})
        if ticks:
            self.fields["present"].choices = [(tick.concept_id, tick.concept) for tick in ticks]  # type: ignore[attr-defined]
            self.fields["score"].label = _("Or set the score yourself (%)")
            self.fields["score"].help_text = _("Leave it empty to score the answer by its ticks.")
        else:
            del self.fields["present"]

    @classmethod
    def about(cls, response: Response, data: QueryDict | None) -> "ReplyForm":
        return cls(data, response.mark_id, regrades.ticks(response))

    def keeping(self, sent: "ReplyForm") -> "ReplyForm":
        """This form, of the mark as it is now, with what the tutor typed into one that was refused."""
        self.initial.update({name: sent.cleaned_data[name] for name in ("score", "text")})
        return self
