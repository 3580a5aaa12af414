"""The blind audit's figures and its setting, and second marking."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading import rubrics
from grading.auditing import audit, second_marking
from grading.auditing.audit_report import report
from grading.forms.review import AuditForm, SecondMarkForm
from grading.models import BlindVerdict
from grading.review import ranking
from grading.review.cards import answer_html, chips_to_review
from grading.views.desk import about, open_question, open_response, render_desk
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import change_log
from tutormark.courses.models import Question, Response
from tutormark.courses.refusal import Refused
from tutormark.versioning import begin_edit


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    question = open_question(request, pk)
    assessment = question.assessment

    def build_forms(data: QueryDict | None) -> tuple[AuditForm]:
        assessment.refresh_from_db(fields=["audit_share"])
        return (AuditForm(data, initial={"share": assessment.audit_share}),)

    with begin_edit(request, assessment, build_forms) as edit:
        (form,) = edit.forms
        if edit.is_valid():
            if form.has_changed():
                _set_share(request, question, form.cleaned_data["share"])
            messages.success(request, _("The share is saved."))
            return redirect("review-audit", pk)
    rubric = rubrics.rubric_of(question)
    context = {
        "tool": "audit",
        "edit": edit,
        "form": form,
        "spared": audit.SPARED,
        "to_mark": audit.in_audit(question.responses.filter(state=Response.State.REVIEW)).count(),
        "can_second_mark": second_marking.candidates(question, request.user).exists(),
        "with_engine": report(rubric, BlindVerdict.Against.ENGINE),
        "with_colleague": report(rubric, BlindVerdict.Against.COLLEAGUE),
    }
    return render(request, "grading/review_audit.html", about(question) | context, status=edit.status_code)


def _set_share(request: SignedInRequest, question: Question, share: int) -> None:
    assessment = question.assessment
    change_log.log_change(assessment, request.user, lambda: _("Blind audit"), f"{assessment.audit_share}%", f"{share}%")
    assessment.audit_share = share
    assessment.save(update_fields=["audit_share"])
    ranking.start_over(assessment.questions.filter(kind=rubrics.KIND).values_list("pk", flat=True))


def next_to_second_mark(request: SignedInRequest, pk: int) -> HttpResponse:
    return _card(request, open_question(request, pk))


@require_POST
def second_mark(request: SignedInRequest, pk: int) -> HttpResponse:
    response = open_response(request, pk)
    form = SecondMarkForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    try:
        second_marking.record(response, form.cleaned_data["rubric"], form.cleaned_data["present"], request.user)
    except Refused as refusal:
        return _card(request, response.question, str(refusal))
    return _card(request, response.question, _("Second mark saved."))


@require_POST
def undo_second_mark(request: SignedInRequest, pk: int) -> HttpResponse:
    response = open_response(request, pk)
    audit.withdraw(response, BlindVerdict.Against.COLLEAGUE, request.user)
    return _card(request, response.question, notice=_("Undone."))


def _card(request: SignedInRequest, question: Question, notice: str = "") -> HttpResponse:
    address = reverse("second-marking", args=[question.pk])
    if request.method == "POST" and not request.htmx:
        messages.info(request, notice)
        return redirect(address)
    latest = second_marking.latest(question, request.user)
    context: dict[str, Any] = {
        "card": "grading/review_second.html",
        "tool": "audit",
        "undo_url": latest and reverse("second-mark-undo", args=[latest]),
        "notice": notice,
    }
    if response := second_marking.next_answer(question, request.user):
        rubric = rubrics.rubric_of(question)
        chips = chips_to_review(rubric, {}, ())
        context |= {"response": response, "rubric": rubric, "chips": chips, "answer": answer_html(response.text, chips)}
    return render_desk(request, question, address, context)
