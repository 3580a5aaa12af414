from django import forms
from django.utils.translation import gettext_lazy as _

from grading.language_model.endpoint import ENDPOINT_CHANGED, get_matching_endpoint
from tutormark.courses.forms.fields import TextField
from tutormark.courses.models import Question, Response


class RubricDraftForm(forms.Form):
    """The fields of the question form that a draft needs, and the fingerprint of the endpoint that it showed."""

    text = TextField(required=False, max_length=Question.LONGEST)
    model_answer = TextField(
        max_length=Response.LONGEST,
        error_messages={"required": _("Paste a model answer or a marking scheme into the box first.")},
    )
    fingerprint = forms.CharField(required=False)

    def clean_fingerprint(self) -> str:
        if get_matching_endpoint(self.cleaned_data["fingerprint"]) is None:
            raise forms.ValidationError(ENDPOINT_CHANGED)
        return self.cleaned_data["fingerprint"]
