from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access, authoring
from tutormark.courses.confirmation import Confirmation
from tutormark.courses.forms.assessments import QuestionForm
from tutormark.courses.kinds import KINDS, Editor, listed
from tutormark.courses.models import Assessment, Question, Response
from tutormark.courses.revising import revise
from tutormark.courses.views.refusals import showing_refusal
from tutormark.versioning import begin_edit


def create(request: SignedInRequest, pk: int, kind: str) -> HttpResponse:
    assessment = access.assessment_for_user(request.user, pk)
    if kind not in KINDS:
        raise Http404
    return _edit(request, assessment, lambda: Question(assessment=assessment, kind=kind))


def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment = access.question_for_user(request.user, pk).assessment
    return _edit(request, assessment, lambda: get_object_or_404(assessment.questions, pk=pk))


def _edit(request: SignedInRequest, assessment: Assessment, load_question: Callable[[], Question]) -> HttpResponse:
    def build_forms(data: QueryDict | None) -> tuple[QuestionForm, Editor]:
        question = load_question()
        return QuestionForm(data, instance=question), KINDS[question.kind].editor(question, data)

    def save() -> None:
        authoring.save_question(question, form.relevance)
        editor.save(question, request.user)

    effect = None
    with begin_edit(request, assessment, build_forms) as edit:
        form, editor = edit.forms
        question = form.instance
        if edit.is_valid():
            effect = revise(assessment, save, request.user, Confirmation.from_request(request))
            if not effect:
                messages.success(request, _("Question %(number)s is saved.") % {"number": question.number})
                if "another" in request.POST:
                    return redirect("question-create", assessment.pk, question.kind)
                return redirect(assessment)
            # The preview was rolled back, but it gave a new question an id.
            form, editor = build_forms(request.POST)
    context = {
        "course": assessment.course,
        "assessment": assessment,
        "question": form.instance,
        "kind": KINDS[question.kind],
        "edit": edit,
        "form": form,
        "editor": editor,
        "effect": effect,
    }
    return render(request, "courses/question_form.html", context, status=edit.status_code)


@require_POST
def move_up(request: SignedInRequest, pk: int) -> HttpResponse:
    question = access.question_for_user(request.user, pk)
    seen_number = request.POST.get("number", "")[:9]
    with showing_refusal(request):
        authoring.move_up(question, request.user, int(seen_number) if seen_number.isdecimal() else None)
    return redirect(question.assessment)


@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    question = access.question_for_user(request.user, pk)
    with showing_refusal(request):
        authoring.delete_question(question)
    return redirect(question.assessment)


def answers(request: SignedInRequest, pk: int) -> HttpResponse:
    question = access.question_for_user(request.user, pk)
    submitted = question.responses.exclude(state=Response.State.DRAFT).order_by("pk")
    # Paging by id alone reads only an index, however far down the page is.
    page = Paginator(submitted.values_list("pk", flat=True), 50).get_page(request.GET.get("page"))
    responses = (
        Response.objects.filter(pk__in=list(page)).select_related("attempt__learner", "mark", "question").order_by("pk")
    )
    context = {
        "course": question.assessment.course,
        "assessment": question.assessment,
        "question": question,
        "page": page,
        "answers": listed(list(responses)),
    }
    return render(request, "courses/answers.html", context)
