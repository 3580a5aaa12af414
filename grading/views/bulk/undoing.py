from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from grading.bulk import rulings
from grading.views.bulk.concepts import next_list
from grading.views.bulk.groups import next_group
from grading.views.bulk.sure import sure_page
from grading.views.desk import open_question
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.models import Mark


@require_POST
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    mark = get_object_or_404(Mark, pk=pk, by=request.user, act__in=rulings.ACTS)
    question = open_question(request, mark.response.question_id)
    count, skipped_count = rulings.undo(mark, request.user)
    notice = ngettext("Undone in %(count)s answer.", "Undone in %(count)s answers.", count) % {"count": count}
    if skipped_count:
        notice += " " + ngettext(
            "%(count)s answer has been marked since, and was left as it is.",
            "%(count)s answers have been marked since, and were left as they are.",
            skipped_count,
        ) % {"count": skipped_count}
    if mark.act == Mark.Act.GROUPED:
        return next_group(request, question, 0, notice)
    if mark.act == Mark.Act.SAMPLED:
        return sure_page(request, question, notice)
    return next_list(request, question, rulings.concept_ruled_on(mark), notice)
