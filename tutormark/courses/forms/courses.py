from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from tutormark.courses.forms.fields import TextField
from tutormark.courses.models import Area, Course, Relevance, Role
from tutormark.courses.pasted_people import read_people
from tutormark.courses.person import Person
from tutormark.text import fold_text

MOST_AREAS = 50


class CourseForm(forms.ModelForm):
    """The title, a box for each area that the course has, and one for more."""

    new_areas = TextField(
        label=_("Learning areas"),
        required=False,
        rows=4,
        help_text=_("One a line. Each is a bar of the learner's chart, and each question says which it bears on."),
    )

    class Meta:
        model = Course
        fields = ["title"]
        labels = {"title": _("Title")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.areas = {f"area_{area.pk}": area for area in self.instance.areas.all()} if self.instance.pk else {}
        used = set(Relevance.objects.filter(area__in=self.areas.values()).values_list("area", flat=True))
        for number, (field, area) in enumerate(self.areas.items(), start=1):
            in_use = area.pk in used
            self.fields[field] = forms.CharField(
                label=_("Learning area %(number)s") % {"number": number},
                initial=area.name,
                max_length=80,
                required=in_use,
                help_text="" if in_use else _("No question bears on it. Clear the name to delete it."),
            )
        if self.areas:
            self.fields["new_areas"].label = _("More learning areas")
        self.order_fields(["title", *self.areas, "new_areas"])

    def clean_new_areas(self) -> list[str]:
        names = [line.strip() for line in self.cleaned_data["new_areas"].splitlines() if line.strip()]
        every = [fold_text(name) for name in [*names, *filter(None, map(self.cleaned_data.get, self.areas))]]
        if len(every) > MOST_AREAS:
            raise forms.ValidationError(_("A course can have at most %(number)s areas.") % {"number": MOST_AREAS})
        if len(set(every)) < len(every):
            raise forms.ValidationError(_("Two areas have the same name."))
        if any(len(name) > 80 for name in names):
            raise forms.ValidationError(_("Keep each name to 80 characters."))
        return names

    @transaction.atomic
    def save(self, commit: bool = True) -> Course:
        course = super().save()
        for field, area in self.areas.items():
            area.name = self.cleaned_data[field]
            if area.name:
                area.save()
            else:
                area.delete()
        Area.objects.bulk_create(Area(course=course, name=name) for name in self.cleaned_data["new_areas"])
        return course


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


class InviteForm(RoleForm):
    people = TextField(
        label=_("People"),
        rows=5,
        max_length=500_000,
        help_text=_("One a line: an e-mail address, with or without a name. Rows pasted from a spreadsheet work too."),
    )
    field_order = ["people", "role"]

    def clean_people(self) -> list[Person]:
        return read_people(self.cleaned_data["people"])
