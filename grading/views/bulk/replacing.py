from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from grading.bulk import rulings
from grading.forms.bulk import ReplaceVerdictsForm
from grading.verdicts import Basis
from grading.views.bulk.concepts import next_list
from grading.views.bulk.desk import render_conflicts, saved, valid
from grading.views.bulk.groups import next_group
from grading.views.bulk.sure import sure_page
from grading.views.desk import open_question
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.models import Mark


@require_POST
def replace_verdicts(request: SignedInRequest, pk: int) -> HttpResponse:
    """Save the rulings that a tutor chose on the page of conflicts."""
    question = open_question(request, pk)
    data = valid(ReplaceVerdictsForm(request.POST)).cleaned_data
    outcome = rulings.record(
        question.assessment,
        data["rulings"],
        Mark.Act.TICKED,
        Basis.EVIDENCE,
        request.user,
        last_seen_mark_id=data["last_seen_mark"],
    )
    tool, notice = data["tool"], saved(outcome)
    if outcome.conflicts:
        return render_conflicts(request, question, tool, reverse(f"review-{tool}", args=[pk]), notice, outcome)
    if tool == "groups":
        return next_group(request, question, 0, notice)
    if tool == "sure":
        return sure_page(request, question, notice)
    return next_list(request, question, data["rulings"][0].concept_id if data["rulings"] else None, notice)
