from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from tutormark.courses.authoring import can_drop
from tutormark.courses.forms.fields import FigureField, TextField
from tutormark.courses.models import Area, Assessment, Question, Relevance

PRACTICE_ATTEMPTS = 3


def pass_mark_field() -> FigureField:
    return FigureField(label=_("Pass mark (%)"), min_value=0, max_value=100, decimal_places=2)


class AssessmentForm(forms.ModelForm):
    instructions = TextField(
        label=_("Instructions"),
        required=False,
        max_length=5000,
        help_text=_("Learners read these above the questions."),
    )
    pass_mark = pass_mark_field()
    attempts_allowed = forms.IntegerField(
        label=_("Attempts"),
        min_value=1,
        max_value=100,
        required=False,
        widget=forms.NumberInput(
            {"placeholder": format_lazy(_("1, or {count} for practice"), count=PRACTICE_ATTEMPTS)}
        ),
        help_text=_("A learner can try again once their last attempt is released. The best one counts."),
    )

    class Meta:
        model = Assessment
        fields = [
            "title",
            "instructions",
            "pass_mark",
            "attempts_allowed",
            "shows_missed",
            "allows_regrades",
            "is_self_assessed",
            "is_practice",
        ]
        labels = {
            "title": _("Title"),
            "shows_missed": _("Show learners what they missed, even while they have attempts left"),
            "allows_regrades": _("Let learners ask for a regrade of a released answer"),
            "is_self_assessed": _("Self-assessment: show the result on submitting, where no answer needs a tutor"),
            "is_practice": _("Practice: give the machine's provisional feedback at once, and record no marks"),
        }
        help_texts = {
            "is_practice": _("No tutor reviews the answers. This can't be changed once a learner has started.")
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["attempts_allowed"].required = True
        else:
            self.initial["attempts_allowed"] = None

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("attempts_allowed", 1) is None:
            self.cleaned_data["attempts_allowed"] = PRACTICE_ATTEMPTS if self.cleaned_data.get("is_practice") else 1
            self.instance.attempts_allowed = self.cleaned_data["attempts_allowed"]

    def clean_is_practice(self) -> bool:
        if "is_practice" in self.changed_data and self.instance.pk and self.instance.attempts.exists():
            raise forms.ValidationError(
                _(
                    "Learners have started, so this can't be changed. "
                    "Export the questions and import them as a new assessment."
                )
            )
        return self.cleaned_data["is_practice"]


class ImportForm(forms.ModelForm):
    """What every uploaded assessment is asked."""

    pass_mark = pass_mark_field()

    class Meta:
        model = Assessment
        fields = ["title", "pass_mark"]
        labels = {"title": _("Title")}


class RelevanceFields(forms.Form):
    def add_relevance_fields(self, question: Question) -> None:
        levels = dict(question.relevances.values_list("area", "level")) if question.pk else {}
        self.areas = {f"area_{area.pk}": area for area in question.assessment.course.areas.all()}
        for field, area in self.areas.items():
            self.fields[field] = forms.TypedChoiceField(
                label=area.name,
                choices=list(enumerate(Relevance.LEVELS)),
                coerce=int,
                required=False,
                initial=levels.get(area.pk, 0),
            )

    @property
    def area_fields(self) -> list[forms.BoundField]:
        return [self[field] for field in self.areas]

    @property
    def relevance(self) -> dict[Area, int]:
        return {area: self.cleaned_data[field] or 0 for field, area in self.areas.items()}


class QuestionForm(forms.ModelForm, RelevanceFields):
    text = TextField(label=_("Question"), max_length=Question.LONGEST)
    explanation = TextField(
        label=_("Explanation"),
        rows=2,
        max_length=Question.LONGEST,
        required=False,
        help_text=_("Optional. Learners see it once they may see the key."),
    )
    marks = FigureField(
        label=_("Marks"), decimal_places=7, help_text=_("What it counts for in the total, beside the other questions.")
    )

    class Meta:
        model = Question
        fields = ["text", "explanation", "marks", "is_dropped"]
        labels = {"is_dropped": _("Drop this question: stop asking it, and leave it out of every result")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.add_relevance_fields(self.instance)

    def clean_is_dropped(self) -> bool:
        if self.cleaned_data["is_dropped"] and not can_drop(self.instance):
            raise forms.ValidationError(
                _("That would leave the assessment, or an attempt, with no question that counts.")
            )
        return self.cleaned_data["is_dropped"]


class ReleaseForm(forms.Form):
    """The fields of a `release.ReleasePreview`."""

    last_mark_id = forms.IntegerField(min_value=0, max_value=2**53, widget=forms.HiddenInput)
    scoring_version = forms.CharField(widget=forms.HiddenInput)
