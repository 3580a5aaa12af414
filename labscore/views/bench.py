"""Where a session is done: a learner's bench, or the ticks of a tutor who watches a real one."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from labscore import access, recording
from labscore.engine.instruction import next_instruction
from labscore.engine.procedure import Invalid, Procedure, as_number
from labscore.engine.replay import Act
from labscore.engine.report import clock
from labscore.engine.scoring import score
from labscore.models import LabQuestion, Session
from labscore.playback import Played, Version, grants_of, play, rules_for
from labscore.wording import worded
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.access import EVERYONE, own_attempt
from tutormark.courses.models import Attempt, Role
from tutormark.courses.refusal import Refused
from tutormark.courses.views.refusals import showing_refusal

ACTS = {Session.Source.BENCH: [Act.MOVE], Session.Source.OBSERVED: [Act.REPORT, Act.LEAVE]}
MAX_DELAY = timedelta(days=365)


def load_session(view: Callable[[SignedInRequest, Session], HttpResponse]) -> Callable[..., HttpResponse]:
    """Pass `view` the session that the user may work on. The 404 for any other says why, for a page that is open."""

    @wraps(view)
    def wrapper(request: SignedInRequest, pk: int) -> HttpResponse:
        try:
            session = access.session_to_work_on(request.user, pk, *ACTS)
        except Http404:
            if access.was_removed_from_session(request.user, pk):
                reason = _("You have been removed from this course. Your saved moves are kept. Ask a tutor about it.")
            else:
                reason = _("This session was cancelled, or belongs to another account than the one that is signed in.")
            if request.htmx:
                return JsonResponse({"locked": reason}, status=404)
            return render(request, "labscore/session_unavailable.html", {"reason": reason}, status=404)
        return view(request, session)

    return wrapper


@require_POST
def start_practice(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure, member = access.procedure_and_member(request.user, pk, EVERYONE)
    mode = request.POST.get("mode", "")
    if mode not in Session.Mode.values or (member.role == Role.LEARNER and not procedure.is_open_for_practice):
        raise Http404
    return redirect("bench", recording.start_practice(procedure, member, mode).pk)


def answer(request: SignedInRequest, pk: int, question_pk: int) -> HttpResponse:
    """What a learner reads before the clock starts."""
    attempt = own_attempt(request.user, pk)
    question = get_object_or_404(LabQuestion, pk=question_pk, question__assessment=attempt.assessment)
    is_answerable = attempt.state == Attempt.State.DRAFT and attempt.assessment.is_open
    if not is_answerable or attempt.lab_sessions.filter(question=question).exists():
        return redirect(_bench_or_answers(attempt, question))
    if request.method == "POST":
        with showing_refusal(request):
            recording.start_answer(attempt, question)
        return redirect(_bench_or_answers(attempt, question))
    grant = grants_of([attempt.learner_id]).get(attempt.learner_id)
    allowed = rules_for(question.procedure, question, grant).seconds_allowed
    context = {"attempt": attempt, "question": question, "allowed": allowed and allowed / 60}
    return render(request, "labscore/before_bench.html", context)


def _bench_or_answers(attempt: Attempt, question: LabQuestion) -> str:
    under_way = attempt.lab_sessions.filter(question=question, source=Session.Source.BENCH, finished_at=None).first()
    return reverse("bench", args=[under_way.pk]) if under_way else reverse("answer", args=[attempt.pk])


@load_session
def show(request: SignedInRequest, session: Session) -> HttpResponse:
    if session.finished_at:
        return _afterwards(session)
    played, procedure = play(session), session.procedure.parsed
    allowed = played.rules.seconds_allowed
    context = {
        "session": session,
        "course": session.procedure.course,
        "procedure": procedure,
        "allowed": clock(allowed) if allowed else "",
        "status": _status(played) | {"locked": recording.get_lock_reason(session)},
        "accepts_confirmations": played.bench.accepts_confirmations,
        "focusing": _focusing(procedure),
    }
    return render(request, f"labscore/{session.source}.html", context)


@require_safe
@load_session
def get_status(request: SignedInRequest, session: Session) -> HttpResponse:
    """Return the state that other tabs and other tutors have brought the session to."""
    return JsonResponse(_status(play(session)) | {"locked": recording.get_lock_reason(session)})


@require_POST
@load_session
def act(request: SignedInRequest, session: Session) -> HttpResponse:
    """Answers with how things now stand: 422 if the act is invalid, and 409 if the session takes no more."""
    act, _colon, subject = request.POST.get("name", "").partition(":")
    key, text = request.POST.get("key", ""), request.POST.get("value", "")
    try:
        if act not in ACTS[Session.Source(session.source)] or not (key.isalnum() and len(key) <= 100):
            raise Invalid(_("This is not something that can be done here."))
        value = session.procedure.parsed.control(subject).from_text(text) if act == Act.MOVE else as_number(text)
        sent = recording.Sent(key, act, subject, value, delay=_parse_delay(request))
        recording.append(session, [sent], request.user)
    except recording.SessionLocked as lock:
        return JsonResponse(_status(play(session)) | {"refused": str(lock), "locked": str(lock)}, status=409)
    except (Invalid, Refused) as problem:
        return JsonResponse(_status(play(session)) | {"refused": str(problem)}, status=422)
    return JsonResponse(_status(play(session)))


@require_POST
@load_session
def finish(request: SignedInRequest, session: Session) -> HttpResponse:
    with showing_refusal(request):
        recording.finish_on_page(session, request.user, _parse_delay(request) or timedelta())
    return _afterwards(session)


def _parse_delay(request: SignedInRequest) -> timedelta | None:
    """Return the posted `delay`, the milliseconds for which the browser could not send the request."""
    text = request.POST.get("delay", "")
    return min(timedelta(milliseconds=int(text[:12])), MAX_DELAY) if text.isdecimal() else None


def _afterwards(session: Session) -> HttpResponse:
    if session.source == Session.Source.BENCH and session.attempt_id:
        return redirect("answer", session.attempt_id)
    if session.mode != Session.Mode.EVALUATION:
        return redirect("lab", session.procedure.course_id)
    return redirect(session)


def _status(played: Played) -> dict[str, Any]:
    """What bench.js draws. `values` has each input's value by its name."""
    session, bench = played.session, played.bench
    if session.source == Session.Source.BENCH:
        values = {f"{Act.MOVE}:{name}": value for name, value in bench.state.items()}
    else:
        values = {f"{Act.REPORT}:{id}": value for id, value in bench.reached.items()}
        values |= {f"{Act.LEAVE}:{each.name}": int(each in bench.left_out) for each in bench.procedure.to_put_back}
    status: dict[str, Any] = {"values": values, "seconds": (timezone.now() - session.started_at).total_seconds()}
    status["eventCount"] = played.event_count
    if session.mode == Session.Mode.EVALUATION:
        completion = score(bench, played.seconds, Version.in_force(session.procedure).scorer, played.rules).completion
        status |= {"completion": 100 * completion, "penalty": bench.settled_penalty_points}
    elif session.mode == Session.Mode.INSTRUCTION:
        now = next_instruction(bench)
        status["instruction"] = {
            "text": worded(now.text) if now else _("All done, and everything is put back."),
            "hint": worded(now.hint) if now else _("Press Finish."),
            "name": f"{Act.MOVE}:{now.control.name}" if now else "",
            "isConfirmation": bool(now and now.is_confirmation),
            "done": sum(value == 1 for value in bench.reached.values()),
        }
    return status


def _focusing(procedure: Procedure) -> dict[str, Any]:
    """For the eyepiece: the knob and the position that make each lens sharp."""
    return {
        str(step.only_while["Lens"]): [step.control.name, step.target]
        for step in procedure.steps.values()
        if procedure.picture and "Lens" in step.only_while and isinstance(step.target, float)
    }
