"""What the pages on which a tutor marks open answers have in common."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import ngettext
from django_htmx.http import replace_url

from grading import rubrics
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.models import Question, Response


def open_question(request: SignedInRequest, pk: int) -> Question:
    question = access.question_for_user(request.user, pk)
    _check_kind(question)
    return question


def open_response(request: SignedInRequest, pk: int) -> Response:
    response = access.response_for_user(request.user, pk)
    _check_kind(response.question)
    return response


def _check_kind(question: Question) -> None:
    if question.kind != rubrics.KIND:
        raise Http404


def about(question: Question) -> dict[str, Any]:
    return {"course": question.assessment.course, "assessment": question.assessment, "question": question}


def describe_stopped_batch(reopened_count: int) -> str:
    message = ngettext(
        "That is one correction too many for a sample of sure suggestions, so %(count)s answer that nobody had read "
        "is back in the queue.",
        "That is one correction too many for a sample of sure suggestions, so %(count)s answers that nobody had read "
        "are back in the queue.",
        reopened_count,
    )
    return message % {"count": reopened_count} if reopened_count else ""


def render_desk(request: SignedInRequest, question: Question, address: str, context: dict[str, Any]) -> HttpResponse:
    """`context["card"]` names the template that lies on the desk."""
    context = about(question) | context
    if request.htmx:
        return replace_url(render(request, "grading/review.html#desk", context), address)
    return render(request, "grading/review.html", context)
