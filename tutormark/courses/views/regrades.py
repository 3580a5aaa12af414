from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access, marks, papers, regrades, result_links
from tutormark.courses.forms.regrades import AskForm, ReplyForm
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Attempt, Regrade
from tutormark.courses.refusal import Refused
from tutormark.courses.reports.feedback import feedback, shown_answers
from tutormark.courses.results import Results


def ask(request: SignedInRequest, pk: int, answer_pk: int) -> HttpResponse:
    return _ask(request, access.own_attempt(request.user, pk), answer_pk, reverse("result", args=[pk]))


@login_not_required
def ask_by_link(request: HttpRequest, token: str, answer_pk: int) -> HttpResponse:
    if attempt := result_links.attempt_for_token(token):
        return _ask(request, attempt, answer_pk, reverse("linked-result", args=[token]), came_by_link=True)
    return render(request, "courses/link_expired.html", status=404)


def _ask(
    request: HttpRequest, attempt: Attempt, answer_pk: int, result: str, *, came_by_link: bool = False
) -> HttpResponse:
    answers = feedback(attempt, attempt.release).answers if attempt.release else []
    if not (answer := next((each for each in answers if each.mark.response_id == answer_pk), None)):
        raise Http404
    back = f"{result}#answer-{answer_pk}"
    form = AskForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        reason = form.cleaned_data["reason"]
        try:
            regrades.ask(attempt, answer.mark, reason, came_by_link=came_by_link)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        # The first click of a double click may have stored it.
        if regrades.waiting().filter(mark=answer.mark, reason=reason).exists():
            return redirect(back)
    return render(
        request, "courses/regrade_ask.html", {"attempt": attempt, "answer": answer, "form": form, "back": back}
    )


def show_all(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment = access.assessment_for_user(request.user, pk)
    listed = regrades.with_replies().select_related("mark__response__question", "mark__response__attempt__learner")
    waiting_first = listed.filter(assessment=assessment).order_by(F("reply__pk").desc(nulls_first=True), "pk")
    page = Paginator(waiting_first, 50).get_page(request.GET.get("page"))
    context = {"course": assessment.course, "assessment": assessment, "page": page}
    return render(request, "courses/regrades.html", context)


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    regrade = get_object_or_404(regrades.with_replies(), pk=pk)
    response = access.response_for_user(request.user, regrade.mark.response_id)
    form = ReplyForm.about(response, request.POST or None)
    if form.is_valid():
        if _send(request, regrade, form):
            following = regrades.waiting().filter(assessment=regrade.assessment_id).order_by("pk").first()
            return redirect(following) if following else redirect("regrades", regrade.assessment_id)
        regrade, response = regrades.with_replies().get(pk=pk), access.response_for_user(request.user, response.pk)
        form = ReplyForm.about(response, None).keeping(form)
    assessment, attempt = response.question.assessment, response.attempt
    standing = regrades.standing_mark(response) or regrade.mark
    context = {
        "course": assessment.course,
        "assessment": assessment,
        "regrade": regrade,
        "response": response,
        "answer": shown_answers(
            attempt, [standing], papers.build_release_paper(assessment, attempt.paper), reveal=True
        )[0],
        "review_url": KINDS[response.question.kind].review_url(response),
        "is_released": regrades.is_released(standing, attempt),
        "result": Results(assessment).of([attempt]).get(attempt.pk),
        "form": form,
    }
    return render(request, "courses/regrade.html", context)


def _send(request: SignedInRequest, regrade: Regrade, form: ReplyForm) -> bool:
    try:
        regrades.reply(regrade, by=request.user, **form.cleaned_data)
        refusal = ""
    except marks.Stale:
        refusal = _("This answer was marked again while you had it open. Check its mark, then send your reply again.")
    except Refused as reason:
        refusal = str(reason)
    # The first click of a double click may have stored it.
    if refusal and not regrades.has_replied(regrade, form.cleaned_data["text"], request.user):
        messages.error(request, refusal)
        return False
    messages.success(request, _("Your reply to %(name)s is sent.") % {"name": regrade.mark.response.attempt.learner})
    return True
