from django.contrib import messages
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from labscore import access, authoring, rules_upgrade
from labscore.forms.procedures import ImportForm, ProcedureForm
from labscore.playback import Version
from labscore.views.home import tutors_page
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.access import TUTORS, course_for_user, membership_for_user
from tutormark.courses.refusal import Refused
from tutormark.courses.views.refusals import showing_refusal
from tutormark.versioning import begin_edit


def create(request: SignedInRequest, pk: int) -> HttpResponse:
    course = course_for_user(request.user, pk)
    form = ProcedureForm(None, request.POST or None)
    if form.is_valid():
        return redirect(course.procedures.create(definition=form.definition))
    return render(request, "labscore/procedure_form.html", {"course": course, "form": form})


@require_POST
def add(request: SignedInRequest, pk: int) -> HttpResponse:
    """A ready-made procedure, or one from a file."""
    tutor = membership_for_user(request.user, pk, TUTORS)
    if (name := request.POST.get("ready_made", "")) in authoring.READY_MADE:
        return redirect(tutor.course.procedures.create(definition=authoring.ready_made(name)))
    form = ImportForm(request.POST, request.FILES)
    if form.is_valid():
        return redirect(tutor.course.procedures.create(definition=form.cleaned_data["file"]))
    return tutors_page(request, tutor, form)


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    version, steps = Version.in_force(procedure), procedure.parsed.steps
    rows = [
        {
            "step": step,
            "share": 100 * share,
            "target": _("any move") if step.target is None else step.control.shown(step.target),
            "after": [steps[id].text for id in step.after],
        }
        for step, share in zip(steps.values(), version.scorer.weights(), strict=True)
    ]
    questions = procedure.questions.select_related("question__assessment")
    context: dict[str, object] = {"course": procedure.course, "procedure": procedure, "version": version}
    context["has_outdated_sessions"] = rules_upgrade.get_outdated_sessions().filter(procedure=procedure).exists()
    return render(request, "labscore/procedure.html", context | {"rows": rows, "questions": questions})


def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)

    def build_forms(data: QueryDict | None) -> tuple[ProcedureForm]:
        return (ProcedureForm(access.procedure_for_user(request.user, pk).parsed, data),)

    with begin_edit(request, procedure, build_forms) as edit:
        (form,) = edit.forms
        if edit.is_valid():
            if "as_new" in request.POST:
                return redirect(procedure.course.procedures.create(definition=form.definition))
            try:
                authoring.revise(procedure, form.definition)
            except Refused as refusal:
                form.add_error(None, str(refusal))
            else:
                messages.success(request, _("The procedure is saved."))
                return redirect(procedure)
    context = {"course": procedure.course, "procedure": procedure, "is_in_use": authoring.is_in_use(procedure)}
    context |= {"edit": edit, "form": form}
    return render(request, "labscore/procedure_form.html", context, status=edit.status_code)


def export(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    disposition = content_disposition_header(True, f"{slugify(str(procedure), allow_unicode=True) or 'procedure'}.json")
    layout = {"indent": 2, "ensure_ascii": False}
    return JsonResponse(procedure.definition, json_dumps_params=layout, headers={"Content-Disposition": disposition})


@require_POST
def set_practice(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    procedure.is_open_for_practice = "open" in request.POST
    procedure.save(update_fields=["is_open_for_practice"])
    return redirect(procedure)


@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    with showing_refusal(request):
        authoring.delete(procedure)
        return redirect("lab", procedure.course_id)
    return redirect(procedure)
