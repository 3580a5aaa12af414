"""The learner's pages."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access, answering, drafts, result_links
from tutormark.courses.forms.answers import AnswersForm
from tutormark.courses.models import Attempt
from tutormark.courses.refusal import Refused
from tutormark.courses.reports import practice
from tutormark.courses.reports.feedback import feedback
from tutormark.courses.views.refusals import showing_refusal


@require_POST
def start(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment, learner = access.assessment_and_member(request.user, pk, access.LEARNERS)
    with showing_refusal(request):
        return redirect("answer", answering.start(learner, assessment).pk)
    return redirect(learner.course)


def answer(request: SignedInRequest, pk: int) -> HttpResponse:
    attempt = access.own_attempt(request.user, pk, related=["assessment__course", "learner", "paper", "pending_paper"])
    course = attempt.assessment.course
    form = AnswersForm(attempt, request.POST if request.method == "POST" else None)
    if form.is_bound:
        try:
            drafts.save_drafts(attempt, form.get_edits(), form.writer, form.shown_paper_id)
        except Refused as refusal:
            return _show_unsaved_answers(request, form, str(refusal))
        form.is_saved = True
        if form.is_valid():
            return _submit(request, form)
    elif attempt.state != Attempt.State.DRAFT:
        messages.info(request, _("These answers are already submitted."))
        return redirect(_build_saved_url("course", course.pk, request.GET.get("saved", "")))
    elif not attempt.assessment.is_open:
        messages.info(request, _("This assessment is closed. Your draft is kept."))
        return redirect(course)
    context = {"course": course, "assessment": attempt.assessment, "attempt": attempt, "form": form}
    return render(request, "courses/answer.html", context)


def _build_saved_url(view_name: str, pk: int, writer_id: str) -> str:
    """Return a URL whose page deletes the browser's local copies of what `writer_id` has just posted."""
    return reverse(view_name, args=[pk], query={"saved": writer_id} if writer_id else None)


def _submit(request: SignedInRequest, form: AnswersForm) -> HttpResponse:
    attempt = form.attempt
    answer_url = _build_saved_url("answer", attempt.pk, form.writer.id)
    if "resolve" in form.data:
        return redirect(f"{answer_url}#question-{form.resolved_question.pk}" if form.resolved_question else answer_url)
    with showing_refusal(request):
        answering.submit(attempt, form.shown_paper_id)
        if Attempt.objects.get(pk=attempt.pk).has_feedback:
            return redirect(_build_saved_url("result", attempt.pk, form.writer.id))
        messages.success(request, _("Your answers are submitted. You will get an e-mail when they are marked."))
        return redirect(_build_saved_url("course", attempt.assessment.course_id, form.writer.id))
    return redirect(answer_url)


def _show_unsaved_answers(request: SignedInRequest, form: AnswersForm, reason: str) -> HttpResponse:
    attempt = Attempt.objects.select_related("assessment__course").get(pk=form.attempt.pk)
    if unsaved_answers := form.get_unsaved_answers():
        context = {"attempt": attempt, "reason": reason, "unsaved_answers": unsaved_answers}
        return render(request, "courses/unsaved_answers.html", context, status=409)
    # The second click of a double click ends here.
    return redirect(_build_saved_url("result" if attempt.has_feedback else "answer", attempt.pk, form.writer.id))


@require_POST
def save_draft(request: SignedInRequest, pk: int) -> HttpResponse:
    attempt = access.own_attempt(request.user, pk, related=["assessment", "paper", "pending_paper"])
    form = AnswersForm(attempt, request.POST)
    edits = form.get_edits()
    try:
        drafts.save_drafts(attempt, edits, form.writer, form.shown_paper_id)
    except Refused as refusal:
        return JsonResponse({"refusal": str(refusal)}, status=409)
    answers = {name: _describe_draft(form, name, edits.get(question.pk)) for name, question in form.questions.items()}
    body = {"answers": answers, "is_paper_changed": form.shown_paper_id not in (None, form.paper.pk)}
    return JsonResponse(body, status=422 if form.errors else 200)


def _describe_draft(form: AnswersForm, name: str, edit: drafts.DraftEdit | None) -> dict[str, str]:
    """Return the state of one answer after a save, for `applyReply` in static/drafts.js."""
    if name in form.errors:
        return {"error": str(form.errors[name][0])}
    question = form.questions[name]
    draft = form.drafts[question.pk]
    state = {}
    if (shown_text := draft.conflicting_texts.get(form.writer.id)) is None:
        shown_text, state["version"] = draft.text, draft.version
        if draft.text != edit.text if edit else draft.version != form.data.get(f"version_{question.pk}", draft.version):
            state["text"] = draft.text
    if choice := form.get_choice(question, shown_text):
        state["choice_html"] = render_to_string("courses/draft_choice.html", {"choice": choice})
    return state


def result(request: SignedInRequest, pk: int) -> HttpResponse:
    attempt = access.own_attempt(request.user, pk)
    if attempt.state != Attempt.State.PRACTICE:
        return result_page(request, attempt, is_own=True)
    context = {"attempt": attempt, "assessment": attempt.assessment, "practice": practice.feedback(attempt)}
    return render(request, "courses/practice.html" + ("#live" if request.htmx else ""), context)


@require_POST
def mark_read(request: SignedInRequest, pk: int) -> HttpResponse:
    Attempt.objects.filter(pk=access.own_attempt(request.user, pk).pk).update(unread="")
    return HttpResponse(status=204)


@login_not_required
def linked_result(request: HttpRequest, token: str) -> HttpResponse:
    if attempt := result_links.attempt_for_token(token):
        return result_page(request, attempt, token=token)
    return render(request, "courses/link_expired.html", status=404)


def result_page(request: HttpRequest, attempt: Attempt, *, is_own: bool = False, token: str = "") -> HttpResponse:
    if attempt.release is None:
        raise Http404
    context = {"attempt": attempt, "feedback": feedback(attempt, attempt.release), "is_own": is_own, "token": token}
    context["can_ask"] = bool(is_own or token)
    return render(request, "courses/result.html", context)
