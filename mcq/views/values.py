from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from mcq import keys, marking
from mcq.forms.values import ValuesForm
from mcq.views.staff import Visit
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import authoring
from tutormark.versioning import begin_edit


def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    visit = Visit.to(request, pk)
    assessment = visit.question.assessment

    def build_forms(data: QueryDict | None) -> tuple[ValuesForm]:
        question = get_object_or_404(assessment.questions, pk=pk)
        return (ValuesForm(question, keys.version_of(question).key, data),)

    def save() -> None:
        authoring.save_question(form.question, form.relevance)
        marking.save_key(form.question, form.key, request.user, keys.version_of(form.question).proposal)

    effect = None
    with begin_edit(request, assessment, build_forms) as edit:
        (form,) = edit.forms
        if edit.is_valid() and not (effect := visit.revise(save)):
            message = _("The values of question %(number)s are saved.")
            messages.success(request, message % {"number": form.question.number})
            return redirect(assessment)
    context = visit.context | {"edit": edit, "form": form, "effect": effect}
    return render(request, "mcq/values.html", context, status=edit.status_code)
