import re

from django import forms
from django.db import models
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from grading.engine.types import Span
from grading.models import SavedComment
from grading.review import saved_comments
from grading.review.decisions import Decision
from grading.review.review_queue import Lens, Order, Show
from tutormark.courses.forms.fields import FigureField, TextField
from tutormark.courses.models.regrades import LONGEST_MESSAGE


class IdsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> frozenset[int]:
        """A value may hold several, with spaces between."""
        one = forms.IntegerField(min_value=0, max_value=models.BigIntegerField.MAX_BIGINT)
        return frozenset(map(one.clean, " ".join(value or []).split()))


class SpansField(forms.Field):
    """Each value is a concept's id and places in the answer, as in `7:0-12;30-41`. It cleans to the places by id."""

    widget = forms.MultipleHiddenInput
    LAYOUT = re.compile(r"(\d{1,18}):((?:\d{1,5}-\d{1,5}(?:;|$)){0,200})")

    def to_python(self, value: list[str] | None) -> dict[int, tuple[Span, ...]]:
        places = {}
        for each in value or []:
            match = self.LAYOUT.fullmatch(each)
            spans = tuple(
                (int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", match[2] if match else "")
            )
            if match is None or any(start >= end for start, end in spans):
                raise forms.ValidationError(_("The evidence could not be read. Choose the words again."))
            if spans:
                places[int(match[1])] = spans
        return places


class DecisionForm(forms.Form):
    # Concepts' ids: those that the tutor ticked, and those that were suggested either way.
    present = IdsField(required=False)
    suggested_present = IdsField(required=False)
    suggested_absent = IdsField(required=False)
    # The evidence that was suggested, and that which the tutor chose in its place.
    evidence = SpansField(required=False)
    chosen = SpansField(required=False)
    # What was in force when the page was drawn.
    rubric = forms.IntegerField()
    seen_mark = forms.IntegerField(required=False)
    comment = TextField(
        label=_("Comment for the learner"),
        rows=2,
        max_length=5000,
        required=False,
        attrs={"placeholder": _("Optional. Shift+Enter starts a new line.")},
    )
    # The id of the concept under which to save the comment.
    keep_for = forms.IntegerField(required=False, min_value=1, max_value=models.BigIntegerField.MAX_BIGINT)
    override = FigureField(label=_("Score (%)"), min_value=0, max_value=100, decimal_places=2, required=False)
    # The reply to a regrade request becomes the reason for the score that it sets, so this must hold any reply.
    reason = TextField(label=_("Reason, for tutors only"), rows=1, max_length=LONGEST_MESSAGE, required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("override") is not None and data.get("reason") == "":
            self.add_error("reason", _("Say why you are setting the score yourself."))
        if data.get("keep_for") and data.get("comment") and not saved_comments.has_room(data["keep_for"]):
            full = _("That concept already has %(most)s saved comments. Remove one, or don't save this one.")
            self.add_error("comment", full % {"most": SavedComment.MOST})

    @property
    def decision(self) -> Decision:
        data = self.cleaned_data
        suggested = dict.fromkeys(data["suggested_present"], True) | dict.fromkeys(data["suggested_absent"], False)
        evidence = {"evidence": data["evidence"], "chosen": data["chosen"]}
        return Decision(data["present"], suggested, data["comment"], data["override"], data["reason"], **evidence)


class SecondMarkForm(forms.Form):
    present = IdsField(required=False)
    rubric = forms.IntegerField()


class LensForm(forms.Form):
    order = forms.ChoiceField(label=_("Order"), choices=Order)
    show = forms.ChoiceField(label=_("Show"), choices=Show)
    search = forms.CharField(
        label=_("Search"), max_length=200, required=False, widget=forms.SearchInput({"dir": "auto", "data-key": "/"})
    )
    names = forms.BooleanField(label=_("Show learners' names"), required=False)


def lens_of(query: QueryDict) -> Lens:
    """Whatever the address leaves out, or gets wrong, is as by default."""
    if not query:
        return Lens()
    form = LensForm(query)
    form.full_clean()
    return Lens(**form.cleaned_data)


class AuditForm(forms.Form):
    share = forms.IntegerField(
        label=_("Share of answers marked blind (%)"),
        min_value=0,
        max_value=100,
        help_text=_("For every open question of this assessment. 0 turns the audit off."),
    )
