"""What the pages for many answers share. With htmx each request swaps in what is next, as on the review page."""

from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django_htmx.http import replace_url

from grading.bulk import rulings
from grading.bulk.conflicts import group_conflicts
from grading.views.desk import about, describe_stopped_batch
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.models import Question
from tutormark.courses.reports.progress import progress_by_question

F = TypeVar("F", bound=Form)


def valid(form: F) -> F:
    if not form.is_valid():
        raise BadRequest
    return form


def saved(outcome: rulings.Outcome) -> str:
    notice = ngettext("Saved for %(count)s answer.", "Saved for %(count)s answers.", outcome.answers)
    warning = describe_stopped_batch(outcome.reopened_count)
    return f"{notice % {'count': outcome.answers}} {warning}".strip() if outcome.answers else ""


def desk(
    request: SignedInRequest, question: Question, tool: str, address: str, notice: str, context: dict[str, Any]
) -> HttpResponse:
    if request.method == "POST" and not request.htmx:
        if notice:
            messages.info(request, notice)
        return redirect(address)
    return render_page(request, question, tool, address, notice, {"body": f"grading/bulk_{tool}.html"} | context)


def render_conflicts(
    request: SignedInRequest, question: Question, tool: str, address: str, notice: str, outcome: rulings.Outcome
) -> HttpResponse:
    """Show the rulings that were not saved beside what is stored. `address` is where the tutor continues."""
    context = {
        "body": "grading/bulk_conflicts.html",
        "conflict_groups": group_conflicts(outcome.conflicts),
        "conflict_count": len({conflict.response for conflict in outcome.conflicts}),
        "is_replaceable": any(conflict.is_replaceable for conflict in outcome.conflicts),
        "last_mark_id": outcome.last_mark_id,
    }
    return render_page(request, question, tool, address, notice, context)


def render_page(
    request: SignedInRequest, question: Question, tool: str, address: str, notice: str, context: dict[str, Any]
) -> HttpResponse:
    context |= about(question) | {
        "tool": tool,
        "address": address,
        "notice": notice,
        "progress": progress_by_question([question])[question],
        "undoable": rulings.latest_undoable(question.assessment, request.user),
    }
    if request.htmx:
        return replace_url(render(request, "grading/bulk.html#desk", context), address)
    return render(request, "grading/bulk.html", context)
