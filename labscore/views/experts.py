"""The experts' queue, and the tutor's view of how they score."""

from collections import Counter
from contextlib import suppress

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from labscore import access, judging
from labscore.engine.calibration import experts
from labscore.engine.calibration.labels import FEWEST_SESSIONS, CannotCalibrate
from labscore.forms.sessions import JudgementForm
from labscore.playback import play
from labscore.views.sessions import timeline
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.access import STAFF

# The page fits a model as it is drawn, so it reads only the latest scores.
SCORES_STUDIED = 200
MOST_SKIPPED = 50


def queue(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure, member = access.procedure_and_member(request.user, pk, STAFF)
    skipped = _skipped(request)
    if session := judging.next_for(procedure, member, skipped):
        return redirect(reverse("lab-judge", args=[session], query={"skip": skipped}))
    context = {"course": member.course, "procedure": procedure, "skipped": skipped}
    return render(request, "labscore/queue_done.html", context | {"last": judging.latest_by(procedure, member)})


def judge(request: SignedInRequest, pk: int) -> HttpResponse:
    """Shows neither who did the session, nor the machine's score, nor any other expert's."""
    session, member = access.session_and_member(request.user, pk, STAFF)
    procedure, skipped = session.procedure, _skipped(request)
    if not judging.finished(procedure).filter(pk=pk).exists():
        raise Http404
    own = session.expert_scores.filter(member=member).order_by("pk").last()
    form = JudgementForm(request.POST or None, initial={"score": round(own.score), "level": own.level} if own else None)
    if form.is_valid():
        judging.record(session, member, by=request.user, **form.cleaned_data)
        return redirect(reverse("lab-queue", args=[procedure.pk], query={"skip": skipped}))
    played = play(session)
    context = {
        "course": member.course,
        "procedure": procedure,
        "form": form,
        "steps": [(step, played.bench.reached[id]) for id, step in procedure.parsed.steps.items()],
        "timeline": timeline(played),
        "waiting": judging.waiting_for(procedure, member).count(),
        "last": judging.latest_by(procedure, member),
        "skip_url": reverse("lab-queue", args=[procedure.pk], query={"skip": [*skipped, pk]}),
    }
    return render(request, "labscore/judge.html", context)


def _skipped(request: SignedInRequest) -> list[int]:
    return [int(pk[:18]) for pk in request.GET.getlist("skip")[-MOST_SKIPPED:] if pk.isdecimal()]


def overview(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    labels = judging.labels(procedure, SCORES_STUDIED)
    habits = experts.Habits({}, [])
    with suppress(CannotCalibrate):
        habits = experts.habits(procedure.parsed.outline, labels)
    leniencies = {name: round(100 * added) for name, added in habits.leniencies.items()}
    counts = Counter(label.expert for label in labels)
    context = {
        "course": procedure.course,
        "procedure": procedure,
        "is_capped": len(labels) == SCORES_STUDIED,
        "count": len(labels),
        "fewest": FEWEST_SESSIONS,
        "experts": [(name, count, leniencies.get(name)) for name, count in sorted(counts.items())],
        "agreement": experts.agreement(labels),
        "slips": habits.slips,
    }
    return render(request, "labscore/experts.html", context)
