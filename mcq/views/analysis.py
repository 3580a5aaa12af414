from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from mcq import pictures, wording
from mcq.engine.analysis import FEWEST_LEARNERS, Finding
from mcq.engine.keys import Key
from mcq.item_analysis import analyse_assessment
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.models import Assessment, Question

PAGE = 20


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment = get_object_or_404(Assessment.objects.select_related("course"), pk=pk)
    member = access.membership_for_user(request.user, assessment.course_id, access.STAFF)
    questions = list(assessment.counted_questions)
    analysis, keys = analyse_assessment(assessment, questions)
    found = list(zip(questions, analysis.findings, strict=True)) if analysis else []
    page = Paginator(sorted(found, key=lambda pair: not pair[1].flag), PAGE).get_page(request.GET.get("page"))
    context = {
        "course": assessment.course,
        "assessment": assessment,
        "is_tutor": member.is_tutor,
        "analysis": analysis,
        "fewest": FEWEST_LEARNERS,
        "marks": sum(question.marks for question in questions),
        "flagged": sum(bool(finding.flag) for question, finding in found),
        "page": page,
        "cards": [_card(question, finding, keys.get(question.pk)) for question, finding in page],
    }
    return render(request, "mcq/analysis.html", context)


def _card(question: Question, finding: Finding, key: Key | None) -> dict[str, object]:
    card: dict[str, object] = {"question": question, "finding": finding, "flag": wording.FLAGS.translate(finding.flag)}
    if not key or not finding.options:
        return card
    options = [
        (place % pictures.COLOURS, *pair)
        for place, pair in enumerate(zip(wording.options_of(key), finding.options, strict=True))
    ]
    return card | {"options": options, "plot": pictures.option_plot(finding.options)}
