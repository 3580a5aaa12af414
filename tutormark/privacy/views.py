from io import BytesIO

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.http import FileResponse, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Attempt, Membership, Role
from tutormark.courses.views.refusals import showing_refusal
from tutormark.privacy import course_deletion, erasing, exporting, holdings, retention, tasks
from tutormark.privacy.forms import CourseDeletionForm, ErasureForm, RetentionForm
from tutormark.privacy.models import Erasure, Retention
from tutormark.versioning import begin_edit


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    period = Retention.objects.filter(course=course).select_related("by").first()

    def build_forms(data: QueryDict | None) -> tuple[RetentionForm]:
        months = Retention.objects.filter(course=course).values_list("months", flat=True).first()
        return (RetentionForm(data, initial={"months": months}),)

    with begin_edit(request, course, build_forms) as edit:
        (form,) = edit.forms
        if edit.is_valid():
            retention.choose(course, form.cleaned_data["months"], request.user)
            tasks.apply_retention.enqueue(course_id=pk)
            messages.success(request, _("The retention period is saved."))
            return redirect("privacy", pk)
    search = request.GET.get("search", "").replace("\0", "").strip()
    learners = holdings.learners_of(course).annotate(erase_at=F("erasure_notice__erase_at"))
    if search:
        fields = ["name", "email", "user__email", "student_id"]
        learners = learners.filter(Q(*(Q(**{f"{each}__icontains": search}) for each in fields), _connector=Q.OR))
    if "warned" in request.GET:
        learners = learners.exclude(erasure_notice=None)
    context = {
        "course": course,
        "edit": edit,
        "form": form,
        "period": period,
        "warning_days": retention.WARNING.days,
        "warnings": [each for kind in KINDS.values() for each in kind.privacy_warnings(course)],
        "search": search,
        "page": Paginator(learners.order_by(Lower("name"), "pk"), 25).get_page(request.GET.get("page")),
        "erasures": course.erasures.select_related("by").order_by("-pk")[:20],
    }
    return render(request, "privacy/course.html", context, status=edit.status_code)


@require_safe
def export_learner(request: SignedInRequest, pk: int, member_pk: int) -> FileResponse:
    return _download(exporting.for_tutor(_learner(request, pk, member_pk)), f"learner-{member_pk}.json")


def erase_learner(request: SignedInRequest, pk: int, member_pk: int) -> HttpResponse:
    learner = _learner(request, pk, member_pk)
    form = ErasureForm(request.POST or None)
    if form.is_valid():
        with showing_refusal(request):
            erasing.erase(learner.course, [learner], Erasure.Cause.TUTOR, request.user)
            if learner.role == Role.LEARNER:
                messages.success(request, _("The learner is erased from this course."))
            else:
                messages.success(request, _("What they did as a learner is erased."))
            return redirect("privacy", pk)
    submitted = learner.attempts.exclude(state=Attempt.State.DRAFT).count()
    context = {"course": learner.course, "learner": learner, "form": form, "submitted": submitted}
    return render(request, "privacy/erase.html", context)


def delete_course(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    form = CourseDeletionForm(course, request.POST or None)
    if form.is_valid():
        with showing_refusal(request), transaction.atomic():
            course_deletion.begin_deletion(course)
            tasks.delete_course.enqueue(course_id=pk, user_id=request.user.pk)
            messages.success(request, _("“%(course)s” is being deleted.") % {"course": course})
            return redirect("home")
    return render(request, "privacy/delete_course.html", {"course": course, "form": form})


@require_safe
def show_own(request: SignedInRequest) -> HttpResponse:
    members = list(access.memberships_of(request.user))
    months = dict(Retention.objects.filter(course__members__in=members).values_list("course", "months"))
    return render(request, "privacy/own.html", {"courses": [(each, months.get(each.course_id)) for each in members]})


@require_safe
def export_own(request: SignedInRequest) -> FileResponse:
    return _download(exporting.for_themselves(request.user), "my-data.json")


def _learner(request: SignedInRequest, pk: int, member_pk: int) -> Membership:
    return get_object_or_404(holdings.learners_of(access.course_for_user(request.user, pk)), pk=member_pk)


def _download(document: bytes, name: str) -> FileResponse:
    return FileResponse(BytesIO(document), as_attachment=True, filename=name)
