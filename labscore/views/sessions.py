"""Finished sessions, and the tutor's ways of adding more."""

from datetime import timedelta

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from labscore import access, cancelling, judging, recording, uploads
from labscore.engine.report import clock
from labscore.explaining import as_percent, explained
from labscore.forms.sessions import UploadForm, WatchForm
from labscore.models import Procedure, Session, Upload
from labscore.playback import Played, Version, play
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.models import Response, Role
from tutormark.courses.views.imports import lead_on, preview_page
from tutormark.courses.views.refusals import showing_refusal

# A tutor is told of bench moves that reached the server more than this long after they were made.
LATE_MOVE_THRESHOLD = timedelta(minutes=1)


def show_all(request: SignedInRequest, pk: int) -> HttpResponse:
    return _list(request, access.procedure_for_user(request.user, pk), UploadForm())


def _list(request: SignedInRequest, procedure: Procedure, upload_form: UploadForm) -> HttpResponse:
    listed = judging.evaluations(procedure).exclude(source=Session.Source.BENCH, finished_at=None)
    page = Paginator(listed.order_by("-pk").values_list("pk", flat=True), 50).get_page(request.GET.get("page"))
    shown = Session.objects.filter(pk__in=list(page)).select_related("learner").order_by("-pk")
    sessions = list(shown.annotate(experts=Count("expert_scores__expert", distinct=True)))
    steps = len(procedure.parsed.steps)
    values = np.array([session.values or [0] * steps for session in sessions]).reshape(-1, steps)
    completions = Version.in_force(procedure).scorer.score(values)
    context = {
        "course": procedure.course,
        "procedure": procedure,
        "page": page,
        "rows": [(session, as_percent(100 * each)) for session, each in zip(sessions, completions, strict=True)],
        "watch_form": WatchForm(procedure),
        "upload_form": upload_form,
    }
    return render(request, "labscore/sessions.html", context)


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    """An expert sees only their own, since another's would show the machine's score. A learner sees only practice."""
    session, member = access.session_and_member(request.user, pk)
    is_own_practice = session.learner_id == member.pk and session.source == Session.Source.BENCH and not session.attempt
    if not (member.is_tutor or is_own_practice) or session.mode != Session.Mode.EVALUATION:
        raise Http404
    if not session.finished_at and not session.has_own_clock:
        return redirect("bench", pk)
    played, version = play(session), Version.in_force(session.procedure)
    context = {
        "course": member.course,
        "session": session,
        "member": member,
        "version": version,
        "report": explained(played.report(version), reveal=True),
        "timeline": timeline(played),
        "is_operator": is_own_practice or session.source == Session.Source.OBSERVED,
        "can_repeat": is_own_practice and (member.role != Role.LEARNER or session.procedure.is_open_for_practice),
    }
    if member.is_tutor:
        submitted = Response.objects.exclude(state=Response.State.DRAFT)
        context["answer"] = submitted.filter(attempt=session.attempt_id or 0, question=session.question_id or 0).first()
        if session.source == Session.Source.BENCH:
            context["late_move_count"] = session.events.filter(at__gt=F("happened_at") + LATE_MOVE_THRESHOLD).count()
        context["expert_scores"] = judging.standing(session.procedure).filter(session=session)
    return render(request, "labscore/session.html", context)


def timeline(played: Played) -> list[tuple[str, str]]:
    """A table says nothing of times or order, so its sessions have none."""
    moments = [] if played.session.source == Session.Source.TABLE else played.bench.timeline
    return [(clock(moment.seconds), moment.words) for moment in moments]


@require_POST
def watch(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    form = WatchForm(procedure, request.POST)
    if form.is_valid():
        with showing_refusal(request):
            return redirect(
                "bench", recording.start_elsewhere(procedure, Session.Source.OBSERVED, **form.cleaned_data).pk
            )
    else:
        messages.error(request, _("That learner or question is no longer there. Choose again."))
    return redirect("lab-sessions", pk)


@require_POST
def cancel_session(request: SignedInRequest, pk: int) -> HttpResponse:
    session = access.session_to_work_on(request.user, pk, Session.Source.OBSERVED)
    with showing_refusal(request):
        cancelling.cancel_session(session, request.user)
        messages.success(request, _("The session is cancelled, and counts for no learner."))
    return redirect("lab-sessions", session.procedure_id)


@require_POST
def upload(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    form = UploadForm(request.POST, request.FILES)
    if form.is_valid():
        pending_upload = uploads.keep(procedure, form.cleaned_data["table"])
        return redirect(pending_upload.set_encoding(form.cleaned_data["encoding"]))
    return _list(request, procedure, form)


def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    procedure = access.procedure_for_user(request.user, upload.procedure_id)
    if upload.outcome and request.htmx:
        return lead_on(request, upload.get_absolute_url())
    if upload.outcome:
        messages.success(request, upload.outcome)
        return redirect("lab-experts", procedure.pk)
    return preview_page(request, upload, "labscore/upload_preview.html", {"procedure": procedure})
