"""A course's lab page, which differs by role, and extra time."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from labscore import authoring, extra_time, judging
from labscore.forms import learners
from labscore.forms.procedures import ImportForm
from labscore.forms.sessions import GrantForm
from labscore.models import ExtraTime, Session
from labscore.playback import grants_of
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.confirmation import Confirmation
from tutormark.courses.models import Membership, Role


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    member = access.membership_for_user(request.user, pk)
    if member.is_tutor:
        return tutors_page(request, member, ImportForm())
    context = {"course": member.course, "member": member}
    if member.role == Role.EXPERT:
        procedures = member.course.procedures.exclude_superseded()
        queues = [(each, judging.waiting_for(each, member).count()) for each in procedures]
        return render(request, "labscore/lab_for_expert.html", context | {"queues": queues})
    practice = member.lab_sessions.filter(attempt=None, mode=Session.Mode.EVALUATION, finished_at__isnull=False)
    shown = {
        "procedures": member.course.procedures.filter(is_open_for_practice=True),
        "sessions": practice.filter(source=Session.Source.BENCH).select_related("procedure").order_by("-pk")[:10],
        "is_asking": extra_time.is_asking(member),
        "grant": dict(ExtraTime.Grant.choices).get(grants_of([member.pk]).get(member.pk, "")),
    }
    return render(request, "labscore/lab_for_learner.html", context | shown)


def tutors_page(request: SignedInRequest, tutor: Membership, import_form: ImportForm) -> HttpResponse:
    procedures = tutor.course.procedures.exclude_superseded()
    finished = Q(sessions__mode=Session.Mode.EVALUATION, sessions__finished_at__isnull=False)
    context = {
        "course": tutor.course,
        "procedures": procedures.annotate(finished=Count("sessions", filter=finished)).order_by("pk"),
        "ready_made": authoring.READY_MADE,
        "import_form": import_form,
        "extra_times": extra_time.latest(tutor.course),
        "grants": ExtraTime.Grant.choices,
        "grant_form": GrantForm(tutor.course),
    }
    return render(request, "labscore/lab_for_tutor.html", context)


@require_safe
def find_learners(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    context = learners.menu(course, request.GET.get("search", ""), is_required="required" in request.GET)
    return render(request, "labscore/learner_menu.html#options", context)


@require_POST
def ask_for_time(request: SignedInRequest, pk: int) -> HttpResponse:
    extra_time.ask(access.membership_for_user(request.user, pk, access.LEARNERS), request.user)
    return redirect("lab", pk)


@require_POST
def grant_time(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    form = GrantForm(course, request.POST)
    if not form.is_valid():
        messages.error(request, _("Choose a learner and a time."))
        return redirect("lab", pk)
    learner, grant = form.cleaned_data["learner"], ExtraTime.Grant(form.cleaned_data["grant"])
    if effect := extra_time.grant(learner, grant, request.user, Confirmation.from_request(request)):
        context = {"course": course, "learner": learner, "grant": grant, "effect": effect}
        return render(request, "labscore/extra_time.html", context)
    messages.success(
        request, _("The time for %(learner)s is saved. It holds for earlier sessions too.") % {"learner": learner}
    )
    return redirect("lab", pk)
