from collections.abc import Collection
from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.bulk import lines, sure
from grading.bulk.lines import Line
from grading.engine.types import BLANK
from grading.forms.bulk import SampleForm
from grading.models import SureBatch
from grading.suggesting import suggestions
from grading.views.bulk.desk import desk, render_conflicts, render_page, valid
from grading.views.desk import open_question
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.models import Question
from tutormark.courses.refusal import Refused


def sure_ones(request: SignedInRequest, pk: int) -> HttpResponse:
    question = open_question(request, pk)
    notice = ""
    if request.method == "POST" and sure.draw(question.assessment, request.user) is None:
        notice = _("No sure suggestions are left. The engine grows surer as you decide more answers.")
    return sure_page(request, question, notice)


@require_POST
def check_sample(request: SignedInRequest, pk: int, batch_id: int) -> HttpResponse:
    question = open_question(request, pk)
    ticked = valid(SampleForm(request.POST)).cleaned_data["present"]
    batch = question.assessment.sure_batches.filter(pk=batch_id).first()
    if batch is None:
        notice = _("Not saved: that sample was withdrawn, because a learner in it was erased. Draw another.")
        return sure_page(request, question, notice)
    was_checked = batch.state != SureBatch.State.DRAWN
    try:
        outcome = sure.check(batch, ticked, request.user)
    except Refused as refusal:
        return _render_sample(request, question, batch, str(refusal), ticked)
    notice = _describe_later_check(batch) if was_checked or batch.by != request.user else ""
    if outcome.conflicts:
        return render_conflicts(request, question, "sure", reverse("review-sure", args=[pk]), notice, outcome)
    return sure_page(request, question, notice)


def _describe_later_check(batch: SureBatch) -> str:
    if batch.state == SureBatch.State.STOPPED:
        notice = _(
            "%(tutor)s had already checked this sample. With your check it has %(count)s corrected, "
            "which is too many, so the rest are in the queue."
        )
    else:
        notice = _(
            "%(tutor)s had already checked this sample. With your check it has %(count)s corrected, and still holds."
        )
    return notice % {"tutor": batch.by, "count": batch.errors}


def sure_page(request: SignedInRequest, question: Question, notice: str = "") -> HttpResponse:
    if batch := sure.awaiting_check(question.assessment):
        context: dict[str, Any] = {"batch": batch, "sample": _sample(batch, None)}
    else:
        context = {"checked": question.assessment.sure_batches.select_related("by", "revoked_by").order_by("-pk")[:10]}
    return desk(request, question, "sure", reverse("review-sure", args=[question.pk]), notice, context)


def _render_sample(
    request: SignedInRequest, question: Question, batch: SureBatch, notice: str, ticked: Collection[int]
) -> HttpResponse:
    """Show a refused check again with the tutor's ticks, which a redirect would lose."""
    context = {"body": "grading/bulk_sure.html", "batch": batch, "sample": _sample(batch, ticked)}
    return render_page(request, question, "sure", reverse("review-sure", args=[question.pk]), notice, context)


def _sample(batch: SureBatch, ticked: Collection[int] | None) -> list[dict[str, Any]]:
    """Each answer whole, since the sample vouches for what nobody will read."""
    items = sure.sample_of(batch)
    stored = suggestions.stored_suggestions([item.response for item in items], [item.concept_id for item in items])
    predictions = {key: each.prediction for key, each in stored.items()}
    return [
        {"concept": item.concept, "question": item.response.question, "line": line, "number": number}
        for number, item in enumerate(items, start=1)
        for prediction in [predictions.get((item.concept_id, item.response.digest), BLANK)]
        for is_ticked in [item.present if ticked is None else item.pk in ticked]
        for line in [Line(str(item.pk), is_ticked, lines.with_evidence(item.response.text, prediction, 1))]
    ]
