from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access, answering, authoring
from tutormark.courses.confirmation import Confirmation
from tutormark.courses.forms.assessments import AssessmentForm
from tutormark.courses.kinds import KINDS, by_kind
from tutormark.courses.models import Assessment
from tutormark.courses.reports.progress import Progress, attempts_by_state, progress_by_question
from tutormark.courses.revising import revise
from tutormark.courses.views.refusals import showing_refusal
from tutormark.versioning import begin_edit


def create(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    form = AssessmentForm(request.POST or None, instance=Assessment(course=course))
    if form.is_valid():
        return redirect(form.save())
    return render(request, "courses/assessment_form.html", {"form": form, "course": course})


def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment = access.assessment_for_user(request.user, pk)

    def build_forms(data: QueryDict | None) -> tuple[AssessmentForm]:
        return (AssessmentForm(data, instance=get_object_or_404(Assessment, pk=pk)),)

    effect = None
    with begin_edit(request, assessment, build_forms) as edit:
        (form,) = edit.forms
        if edit.is_valid():
            effect = revise(assessment, form.save, request.user, Confirmation.from_request(request))
            if not effect:
                messages.success(request, _("The settings are saved."))
                return redirect(assessment)
    context = {"edit": edit, "form": form, "course": assessment.course, "assessment": assessment, "effect": effect}
    context["can_delete"] = authoring.can_delete(assessment)
    return render(request, "courses/assessment_form.html", context, status=edit.status_code)


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment, member = access.assessment_and_member(request.user, pk, access.STAFF)
    progress = progress_by_question(assessment.questions.prefetch_related("relevances__area", "pictures"))
    counted = {question: counts for question, counts in progress.items() if not question.is_dropped}
    described: dict[int, dict[str, str]] = {}
    hold_ups, links = [], []
    without_concepts = Progress()
    question_links: dict[int, list[tuple[str, str]]] = {}
    warnings: dict[int, str] = {}
    for kind, questions in by_kind(progress):
        described |= kind.describe(questions)
        links += [] if assessment.is_practice else kind.assessment_links(assessment)
        question_links |= kind.question_links(questions)
        warnings |= kind.question_warnings(questions)
        for question in kind.find_questions_without_concepts(questions):
            without_concepts += counted.get(question, Progress())
        if any(progress[question].waiting for question in questions):
            hold_ups.append(kind.hold_up(assessment))
    rows = [(each, progress[each], described[each.pk], KINDS[each.kind].queue_url(each)) for each in progress]
    for_review = sum((counts for each, counts in counted.items() if KINDS[each.kind].needs_review), Progress())
    context = {
        "course": assessment.course,
        "assessment": assessment,
        "is_tutor": member.is_tutor,
        "questions": rows,
        "links": links,
        "question_links": question_links,
        "warnings": warnings,
        "progress": sum(counted.values(), Progress()),
        "for_review": for_review,
        "premarked_count": for_review.premarked - without_concepts.premarked,
        "without_concepts": without_concepts,
        "hold_ups": list(filter(None, hold_ups)),
        "attempts": attempts_by_state([assessment])[assessment.pk],
        "writing_count": answering.get_drafts_in_progress(assessment).count(),
        "queue_url": next(
            (KINDS[each.kind].queue_url(each) for each, counts in counted.items() if counts.undecided), None
        ),
        "regrades": assessment.regrades.aggregate(total=Count("pk"), waiting=Count("pk", filter=Q(reply=None))),
        "kinds": KINDS.values(),
    }
    return render(request, "courses/assessment.html" + ("#live" if request.htmx else ""), context)


def history(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment = access.assessment_for_user(request.user, pk, access.STAFF)
    page = Paginator(assessment.changes.select_related("by").order_by("-pk"), 50).get_page(request.GET.get("page"))
    return render(
        request, "courses/changes.html", {"course": assessment.course, "assessment": assessment, "page": page}
    )


@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment = access.assessment_for_user(request.user, pk)
    with showing_refusal(request):
        authoring.delete_assessment(assessment)
        messages.success(request, _("“%(assessment)s” is deleted.") % {"assessment": assessment})
    return redirect(assessment.course)
