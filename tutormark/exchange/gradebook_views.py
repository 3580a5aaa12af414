import io
from decimal import Decimal
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.forms.fields import FigureField
from tutormark.exchange import gradebooks
from tutormark.exchange.roll import Roll
from tutormark.files.writing import write_plain_csv


class GradesForm(forms.Form):
    system = forms.ChoiceField(
        label=_("For"),
        choices=[(key, layout.label) for key, layout in gradebooks.LAYOUTS.items()],
        widget=forms.Select({"data-submits": ""}),
    )
    title = forms.CharField(label=_("Its name there"), max_length=255)
    out_of = FigureField(label=_("Its full marks there"), min_value=Decimal("0.01"), max_value=10_000, decimal_places=2)
    assignment_id = forms.IntegerField(
        label=_("Its number in Canvas"),
        required=False,
        min_value=1,
        help_text=_("The number after /assignments/ in its address. Without it, Canvas goes by the name."),
    )

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        if data["system"] == "canvas":
            self.fields["out_of"].label = _("Its full marks, if it is new there")
        else:
            del self.fields["assignment_id"]


def grades_file(request: SignedInRequest, pk: int) -> HttpResponse | FileResponse:
    """The page says who is left out, and its button downloads the file."""
    assessment = access.assessment_for_user(request.user, pk)
    form = GradesForm({"system": "moodle", "title": assessment.title, "out_of": "100"} | request.GET.dict())
    context = {"course": assessment.course, "assessment": assessment, "form": form}
    if not form.is_valid():
        return render(request, "exchange/grades.html", context)
    system, title, out_of = (form.cleaned_data[name] for name in ("system", "title", "out_of"))
    layout = gradebooks.LAYOUTS[system]
    roll = Roll(assessment, layout.known_by, str(layout.unidentified))
    if "download" not in request.GET:
        page = Paginator(roll, 100).get_page(request.GET.get("page"))
        return render(request, "exchange/grades.html", context | {"given": roll.given, "page": page, "system": system})
    file = io.BytesIO()
    heading = layout.format_heading(title, form.cleaned_data.get("assignment_id"))
    write_plain_csv(file, layout.rows(heading, out_of, gradebooks.grades(roll)))
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{slugify(f'{title} {system}', allow_unicode=True)}.csv")
