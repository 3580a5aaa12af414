from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from tutormark.courses.models import Course
from tutormark.text import fold_text

MONTHS = [3, 6, 12, 18, 24, 36, 60, 120]


def _periods() -> list[tuple[int | str, str]]:
    months = [(each, ngettext("%(count)d month", "%(count)d months", each) % {"count": each}) for each in MONTHS]
    return [("", str(_("Until a tutor erases it"))), *months]


class RetentionForm(forms.Form):
    months = forms.TypedChoiceField(
        label=_("Keep a learner's work for"),
        choices=_periods,
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_("Counted from when they joined, last submitted or were last given a result, whichever is latest."),
    )


class ErasureForm(forms.Form):
    is_sure = forms.BooleanField(label=_("I understand that this can't be undone"))


class CourseDeletionForm(forms.Form):
    title = forms.CharField(label=_("Type the course's title to confirm"))

    def __init__(self, course: Course, data: QueryDict | None) -> None:
        super().__init__(data)
        self.course = course

    def clean_title(self) -> str:
        if fold_text(self.cleaned_data["title"]) != fold_text(self.course.title):
            raise forms.ValidationError(_("That is not the course's title."))
        return self.cleaned_data["title"]
