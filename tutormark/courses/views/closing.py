"""Opening and closing an assessment, and collecting the drafts that are in progress."""

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access, answering, authoring
from tutormark.courses.views.refusals import showing_refusal


@require_POST
def open_assessment(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment = access.assessment_for_user(request.user, pk)
    with showing_refusal(request):
        authoring.set_open(assessment, True)
    return redirect(assessment)


def close_assessment(request: SignedInRequest, pk: int) -> HttpResponse:
    """Close at once if nobody is writing. Otherwise list the writers, and ask what to do with their drafts."""
    assessment = access.assessment_for_user(request.user, pk)
    drafts = answering.get_drafts_in_progress(assessment)
    action = request.POST.get("drafts")
    if request.method == "POST" and (action or not drafts.exists()):
        authoring.set_open(assessment, False)
        if action == "collect":
            with showing_refusal(request):
                count = answering.collect_drafts(assessment, request.user)
                message = ngettext("%(number)s draft collected.", "%(number)s drafts collected.", count)
                messages.success(request, message % {"number": intcomma(count)})
        return redirect(assessment)
    if request.method == "POST":
        return redirect("assessment-close", pk)
    rows = drafts.select_related("learner").annotate(
        answered_count=Count("responses", filter=Q(responses__text__gt=""))
    )
    page = Paginator(rows.order_by(Lower("learner__name"), "pk"), 100).get_page(request.GET.get("page"))
    collectable = answering.get_collectable_drafts(assessment).filter(pk__in=[attempt.pk for attempt in page])
    context = {
        "course": assessment.course,
        "assessment": assessment,
        "page": page,
        "collectable_ids": set(collectable.values_list("pk", flat=True)),
    }
    return render(request, "courses/close.html", context)
