"""The review page. With htmx each request swaps in the next card, and without it each is a whole page."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading import rubrics
from grading.auditing import audit
from grading.bulk import sample_outcomes
from grading.forms.review import DecisionForm, lens_of
from grading.forms.rubrics import describe_full_marks
from grading.models import SavedComment
from grading.review import decisions, review_queue, saved_comments
from grading.review.cards import answer_html, chips_as_decided, chips_to_review
from grading.review.review_queue import Lens
from grading.suggesting import premarking, suggestions
from grading.verdicts import Verdicts, is_reopening_undo
from grading.views.desk import describe_stopped_batch, open_question, open_response, render_desk
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.filters import percentage
from tutormark.courses.marks import Stale
from tutormark.courses.models import Mark, Question, Response
from tutormark.courses.reports.progress import Progress, attempts_by_state, progress_by_question
from tutormark.courses.totals import percent

# How many skipped answers a tutor's session remembers.
MOST_SKIPPED = 500


def queue(request: SignedInRequest, pk: int) -> HttpResponse:
    return _next(request, open_question(request, pk))


def review(request: SignedInRequest, pk: int) -> HttpResponse:
    response = open_response(request, pk)
    if request.method != "POST":
        return _card(request, response)
    form = DecisionForm(request.POST)
    if not form.is_valid():
        return _card(request, response, form)
    decision = form.decision
    if not (decision.suggested or decision.present or decision.override is not None or "warned" in request.POST):
        warning = _("There is no suggestion for this answer, and you ticked nothing. Confirm again to give it 0%.")
        return _card(request, response, form, warning=warning, warned=True)
    try:
        seen = {"rubric_id": form.cleaned_data["rubric"], "seen_mark_id": form.cleaned_data["seen_mark"]}
        mark = decisions.decide(response, decision, request.user, **seen)
    except Stale:
        return _card(request, open_response(request, pk), form, is_stale=True)
    except decisions.RubricChanged:
        warning = _(
            "The rubric changed while you were marking, so nothing was saved. Check the concepts, and confirm again."
        )
        return _card(request, response, form, warning=warning)
    if concept := form.cleaned_data["keep_for"]:
        saved_comments.keep(rubrics.rubric_of(response.question), concept, decision.comment)
    notice = _("Saved %(score)s for %(learner)s.") if lens_of(request.GET).names else _("Saved %(score)s.")
    saved = {"score": percentage(mark.score or Fraction()), "learner": response.attempt.learner}
    warning = describe_stopped_batch(sample_outcomes.count_reopened_by(mark))
    if warning and not request.htmx:
        messages.warning(request, warning)
    return _next(request, response.question, response, f"{notice % saved} {warning}".strip())


@require_POST
def hold(request: SignedInRequest, pk: int) -> HttpResponse:
    """A card that came by GET asks for this, since a GET changes nothing."""
    response = open_response(request, pk)
    if review_queue.hold(response, request.user):
        return HttpResponse(status=204)
    response.refresh_from_db(fields=["held_by"])
    return render(request, "grading/review_card.html#colleague", {"colleague": response.held_by})


@require_POST
def skip(request: SignedInRequest, pk: int) -> HttpResponse:
    response = open_response(request, pk)
    earlier = [each for each in request.session.get("skipped", []) if each != pk]
    request.session["skipped"] = [*earlier, pk][-MOST_SKIPPED:]
    review_queue.let_go(response, request.user)
    return _next(request, response.question, response)


@require_POST
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    mark = get_object_or_404(Mark, pk=pk, by=request.user, act=Mark.Act.DECIDED)
    open_response(request, mark.response_id)
    notice = _("That mark has since been replaced, so nothing was undone.")
    with suppress(Stale):
        decisions.undo(mark, request.user)
        notice = _("Undone.")
    if not request.htmx:
        messages.info(request, notice)
        return redirect(reverse("review", args=[mark.response_id]) + lens_of(request.GET).query)
    return _card(request, open_response(request, mark.response_id), notice=notice)


@require_POST
def forget_comment(request: SignedInRequest, pk: int, comment: int) -> HttpResponse:
    question = access.question_for_user(request.user, pk)
    SavedComment.objects.filter(pk=comment, concept__question=question).delete()
    return HttpResponse()


def _next(request: SignedInRequest, question: Question, last: Response | None = None, notice: str = "") -> HttpResponse:
    lens = lens_of(request.GET).onward
    response = _hand_out(request, lens.answers(), question, lens)
    if response is None and last and last.state == Response.State.WAITING:
        # A tutor who chose to mark ahead of the engine goes on that way.
        response = _hand_out(request, Response.objects.filter(state=Response.State.WAITING), question, lens)
    if not request.htmx and response:
        return redirect(reverse("review", args=[response.pk]) + lens.query)
    if response:
        return _card(request, response, notice=notice, is_new_question=response.question != question)
    if not request.htmx and request.method == "POST":
        return redirect(reverse("review-queue", args=[question.pk]) + lens.query)
    return _pause(request, question, lens, notice)


def _hand_out(request: SignedInRequest, answers: QuerySet[Response], question: Question, lens: Lens) -> Response | None:
    free = review_queue.free_for(request.user, answers)
    while response := review_queue.next_answer(free, question, lens, request.session.get("skipped", [])):
        if request.method != "POST" or review_queue.hold(response, request.user):
            return response
    return None


def _pause(request: SignedInRequest, question: Question, lens: Lens, notice: str) -> HttpResponse:
    assessment = question.assessment
    context = {
        "card": "grading/review_pause.html",
        "notice": notice,
        "progress": sum(progress_by_question(assessment.counted_questions).values(), Progress()),
        "attempts": attempts_by_state([assessment])[assessment.pk],
        "hold_up": premarking.hold_up(assessment),
        "by_hand": review_queue.next_answer(Response.objects.filter(state=Response.State.WAITING), question, lens),
        "with_colleague": review_queue.next_answer(lens.answers(), question, lens),
        "is_poll": request.htmx and request.method == "GET",
    }
    return _desk(request, question, reverse("review-queue", args=[question.pk]), context)


def _card(request: SignedInRequest, response: Response, form: DecisionForm | None = None, **notes: Any) -> HttpResponse:
    """The ticks are the tutor's unsaved ones, else those of the answer's latest mark, else the suggestion."""
    rubric = rubrics.rubric_of(response.question)
    is_blind = audit.is_blind(response)
    predictions = {} if is_blind else suggestions.suggest(response, rubric)
    mark = response.mark
    # After an undo that reopened the answer, the tutor continues from the decision that they undid.
    initial_mark = mark.replaces if mark and is_reopening_undo(mark) else mark
    verdicts = Verdicts.of(initial_mark)
    if form:
        present, chosen = form.cleaned_data.get("present", set()), form.cleaned_data.get("chosen", {})
    else:
        suggested = {concept for concept, prediction in predictions.items() if prediction.present}
        present, chosen = verdicts.present | (suggested - verdicts.by_concept.keys()), verdicts.chosen
        form = DecisionForm(initial=_as_saved(initial_mark))
    chips = chips_to_review(rubric, predictions, present, chosen, Verdicts.standing(mark).by_concept)
    context = {
        "card": "grading/review_card.html",
        "response": response,
        "rubric": rubric,
        "is_blind": is_blind,
        "full_marks": describe_full_marks(rubrics.Wording.of(rubric)),
        "needs_hold": not review_queue.is_held(response) and response.state != Response.State.DECIDED,
        "colleague": review_queue.colleague_at(response, request.user),
        "form": form,
        # Only a tutor who has been shown the colleague's mark may replace it.
        "seen_mark": form["seen_mark"].value() if form.is_bound and not notes.get("is_stale") else response.mark_id,
        # The browser's draft belongs to the mark that it was typed over, so it is never restored over a later one.
        "draft_mark": form["seen_mark"].value() if form.is_bound else response.mark_id,
        "chips": chips,
        "answer": answer_html(response.text, chips),
        "saved_chips": chips_as_decided(rubric, Verdicts.standing(mark)),
        "saved_comments": saved_comments.listed(rubric),
        "history": response.marks.select_related("by").order_by("-pk") if mark else [],
        "progress": progress_by_question([response.question])[response.question],
    }
    return _desk(request, response.question, reverse("review", args=[response.pk]), context | notes)


def _as_saved(mark: Mark | None) -> dict[str, Any]:
    if mark is None:
        return {}
    override = percent(mark.score) if mark.override_reason and mark.score is not None else None
    return {"comment": mark.comment, "override": override, "reason": mark.override_reason}


def _desk(request: SignedInRequest, question: Question, path: str, context: dict[str, Any]) -> HttpResponse:
    lens = lens_of(request.GET).onward
    undoable = decisions.latest_undoable(question.assessment, request.user)
    undo_url = undoable and reverse("review-undo", args=[undoable.pk]) + lens.query
    return render_desk(request, question, path + lens.query, context | {"lens": lens, "undo_url": undo_url})
