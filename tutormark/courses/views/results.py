"""The tutor's view of attempts: one by one, at release, and in the gradebook."""

import tempfile

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.text import slugify
from django.utils.translation import ngettext

from tutormark.accounts.middleware import SignedInRequest
from tutormark.accounts.tasks import send_letters
from tutormark.courses import access, release, result_links
from tutormark.courses.answering import Standing
from tutormark.courses.forms.assessments import ReleaseForm
from tutormark.courses.kinds import listed
from tutormark.courses.models import Assessment, Course, Mark
from tutormark.courses.reports import gradebook, mark_history
from tutormark.courses.reports.progress import attempts_by_state
from tutormark.courses.results import Results
from tutormark.courses.views.answering import result_page
from tutormark.courses.views.paging import FromNearerEnd
from tutormark.courses.views.refusals import showing_refusal
from tutormark.files.writing import write_csv, write_xlsx

WRITERS = {"csv": write_csv, "xlsx": write_xlsx}


def attempt(request: SignedInRequest, pk: int) -> HttpResponse:
    attempt = access.attempt_for_user(request.user, pk)
    responses = attempt.responses.select_related("question", "mark__by").order_by("question__number")
    responses = responses.prefetch_related("conflicting_drafts")
    context = {
        "course": attempt.assessment.course,
        "assessment": attempt.assessment,
        "attempt": attempt,
        "attempts": Standing.of(attempt.learner, attempt.assessment).submitted,
        "result": Results(attempt.assessment).of([attempt]).get(attempt.pk),
        "answers": listed(list(responses)),
        "releases": attempt.releases.select_related("by").order_by("-pk"),
        "link": result_links.path_to(attempt, request.user)
        if attempt.release and not attempt.learner.user_id
        else None,
        "link_days": result_links.LIFE.days,
    }
    return render(request, "courses/attempt.html", context)


def history(request: SignedInRequest, pk: int) -> HttpResponse:
    response = access.response_for_user(request.user, pk)
    _, words, review_url = listed([response])[0]
    context = {
        "course": response.question.assessment.course,
        "assessment": response.question.assessment,
        "response": response,
        "words": words,
        "review_url": review_url,
        "events": mark_history.events(response),
    }
    return render(request, "courses/mark_history.html", context)


def as_learner_sees_it(request: SignedInRequest, pk: int) -> HttpResponse:
    return result_page(request, access.attempt_for_user(request.user, pk))


def release_marks(request: SignedInRequest, pk: int) -> HttpResponse:
    assessment = access.assessment_for_user(request.user, pk)
    if request.method == "POST":
        form = ReleaseForm(request.POST)
        with showing_refusal(request):
            _release_results(
                request, assessment, release.ReleasePreview(**form.cleaned_data) if form.is_valid() else None
            )
            return redirect(assessment)
        return redirect("release", pk)
    preview = release.ReleasePreview.from_assessment(assessment)
    page = Paginator(release.ready_attempts(assessment), 50).get_page(request.GET.get("page"))
    question_count = assessment.counted_questions.count()
    results = Results(assessment).of(list(page))
    rows = [(attempt, results[attempt.pk]) for attempt in page if attempt.pk in results]
    # An anonymous attempt is one uploaded answer, so it never covers every question.
    partial_attempt_ids = {
        attempt.pk
        for attempt, result in rows
        if len(result.mark_ids) < question_count and not attempt.learner.is_anonymous
    }
    context = {
        "course": assessment.course,
        "assessment": assessment,
        "page": page,
        "form": ReleaseForm(initial=vars(preview)),
        "question_count": question_count,
        "partial_attempt_ids": partial_attempt_ids,
        "rows": rows,
        "attempts": attempts_by_state([assessment])[assessment.pk],
        "has_sampled": Mark.objects.filter(response__attempt__in=list(page), act=Mark.Act.SAMPLED).exists(),
        "mail_hold_up": send_letters.hold_up(),
    }
    return render(request, "courses/release.html", context)


def _release_results(request: SignedInRequest, assessment: Assessment, preview: release.ReleasePreview | None) -> None:
    ready_count = release.ready_attempts(assessment, preview).count()
    count = release.release(assessment, request.user, preview)
    done = ngettext("%(number)s result released.", "%(number)s results released.", count)
    messages.success(request, done % {"number": intcomma(count)})
    if ready_count > count:
        sent_back = ngettext(
            "%(number)s result went back to review: it passes or fails on a concept that no tutor has seen.",
            "%(number)s results went back to review: each passes or fails on a concept that no tutor has seen.",
            ready_count - count,
        )
        messages.warning(request, sent_back % {"number": intcomma(ready_count - count)})
    if newer_count := release.ready_attempts(assessment).count():
        newer = ngettext(
            "%(number)s result was marked after you opened that page, and is not released yet.",
            "%(number)s results were marked after you opened that page, and are not released yet.",
            newer_count,
        )
        messages.warning(request, newer % {"number": intcomma(newer_count)})


def show_gradebook(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    only = chosen_assessment(request, course)
    every = list(course.graded_assessments)
    shown = [only] if only else every
    learners = gradebook.learners(course, only)
    if search := request.GET.get("search", "").strip():
        learners = learners.filter(name__icontains=search.replace("\0", ""))
    page = FromNearerEnd(learners, 50).get_page(request.GET.get("page"))
    entries = gradebook.entries(list(page), shown)
    scores = [row[0].area_scores if only else {} for _, row in entries]
    areas = list(dict.fromkeys(area for each in scores for area in each))
    rows = [(*row, [each.get(area) for area in areas]) for row, each in zip(entries, scores, strict=True)]
    context = {"course": course, "only": only, "every": every, "shown": shown, "page": page, "search": search}
    return render(request, "courses/gradebook.html", context | {"areas": areas, "rows": rows})


def export_gradebook(request: SignedInRequest, pk: int, extension: str) -> FileResponse:
    course = access.course_for_user(request.user, pk)
    if extension not in WRITERS:
        raise Http404
    only = chosen_assessment(request, course)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    # Other programs read the file, so its words are the same for everyone.
    with translation.override(None):
        WRITERS[extension](file, gradebook.export_rows(course, only))
    file.seek(0)
    name = slugify(f"{only or course} gradebook", allow_unicode=True)
    return FileResponse(file, as_attachment=True, filename=f"{name}.{extension}")


def chosen_assessment(request: SignedInRequest, course: Course) -> Assessment | None:
    chosen = request.GET.get("assessment", "")
    return get_object_or_404(course.graded_assessments, pk=int(chosen[:18])) if chosen.isdecimal() else None
