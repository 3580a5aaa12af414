"""The forms on which a tutor corrects and splits a learner."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.courses.filters import moment, percentage
from tutormark.courses.kinds import KINDS
from tutormark.courses.learner_editing import get_submitted_attempts
from tutormark.courses.models import Attempt, Membership
from tutormark.courses.person import PERSON_FIELDS, Person, normalize_email
from tutormark.text import clean_text


class CleanTextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return clean_text(super().to_python(value) or "")


class PersonForm(forms.Form):
    name = CleanTextField(label=gettext_lazy("Name"), max_length=254)
    email = forms.EmailField(
        label=gettext_lazy("E-mail address"),
        max_length=254,
        required=False,
        help_text=gettext_lazy("Whoever has this address gets their results."),
    )
    student_id = CleanTextField(label=gettext_lazy("Student number"), max_length=100, required=False)
    canvas_id = CleanTextField(label=gettext_lazy("Canvas ID"), max_length=100, required=False)
    external_id = CleanTextField(
        label=gettext_lazy("ID in another system"),
        max_length=200,
        required=False,
        help_text=gettext_lazy("The one that it sends with their tests."),
    )

    def clean_email(self) -> str:
        return normalize_email(self.cleaned_data["email"])

    def get_person(self) -> Person:
        return Person(**{field: self.cleaned_data[field] for field in PERSON_FIELDS})


class CorrectionForm(PersonForm):
    removed_aliases = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Also known as"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("Imports still recognise them by these. Tick any that are not theirs, to remove them."),
    )

    def __init__(self, member: Membership, data: QueryDict | None) -> None:
        super().__init__(data, initial={field: getattr(member, field) for field in PERSON_FIELDS})
        if member.user_id:
            self.fields["email"].disabled = True
            self.fields["email"].help_text = _("Someone with an account confirms their own address.")
        if aliases := list(member.aliases.values_list("pk", "value")):
            self.fields["removed_aliases"].choices = aliases  # type: ignore[attr-defined]
        else:
            del self.fields["removed_aliases"]


class SplitForm(PersonForm):
    def __init__(self, member: Membership, data: QueryDict | None) -> None:
        super().__init__(data, initial={"name": member.name})
        self.attempts = {attempt.pk: attempt for attempt in get_submitted_attempts(member)}
        # By the form's value, the kind's key, the record's id and its label.
        self.records = {
            f"{kind.key}-{pk}": (kind.key, pk, label)
            for kind in KINDS.values()
            for pk, label in kind.list_learner_records(member).items()
        }
        choices = [(str(pk), _describe_attempt(attempt)) for pk, attempt in self.attempts.items()]
        choices += [(value, label) for value, (_kind, _pk, label) in self.records.items()]
        self.fields["moved"] = forms.MultipleChoiceField(
            label=_("What is the other person's?"), choices=choices, widget=forms.CheckboxSelectMultiple
        )
        self.order_fields(["moved"])

    def get_moved_attempts(self) -> list[Attempt]:
        return [attempt for pk, attempt in self.attempts.items() if str(pk) in self.cleaned_data["moved"]]

    def get_moved_records(self) -> list[tuple[str, int, str]]:
        """Return (kind key, record id, label) for each ticked record."""
        return [record for value, record in self.records.items() if value in self.cleaned_data["moved"]]


def _describe_attempt(attempt: Attempt) -> str:
    parts = [
        _("Attempt %(number)s") % {"number": attempt.pk},
        Truncator(attempt.assessment.title).chars(60),
        moment(timezone.localtime(attempt.submitted_at)) if attempt.submitted_at else "",
        percentage(attempt.release.total) if attempt.release else attempt.get_state_display(),
    ]
    return " · ".join(filter(None, parts))
