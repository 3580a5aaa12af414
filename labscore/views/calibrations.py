"""Starting a calibration, comparing its methods, and choosing the version that scores."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from labscore import access, calibrating, charts, judging, marking
from labscore.engine.calibration import comparison
from labscore.engine.calibration.genetic import Breeding
from labscore.engine.calibration.methods import DEFAULT, METHODS
from labscore.explaining import as_percent
from labscore.forms.sessions import BreedingForm
from labscore.models import Calibration, Procedure
from labscore.playback import Version
from labscore.wording import worded
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.views.refusals import showing_refusal
from tutormark.jobs import queueing
from tutormark.versioning import compute_version

CHANGES_SHOWN = 100


def show_all(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    form = BreedingForm(request.POST or None)
    if form.is_valid():
        with showing_refusal(request):
            return redirect(calibrating.start(procedure, request.user, Breeding(**form.cleaned_data)))
    context = {
        "course": procedure.course,
        "procedure": procedure,
        "form": form,
        "version": Version.in_force(procedure),
        "scores": judging.standing(procedure).count(),
        "calibrations": procedure.calibrations.select_related("job", "by").defer("report").order_by("-pk"),
        "activations": procedure.activations.select_related("by").defer("scorer").order_by("-pk"),
    }
    return render(request, "labscore/calibrations.html", context)


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    calibration = access.calibration_for_user(request.user, pk)
    procedure = calibration.procedure
    context: dict[str, Any] = {"course": procedure.course, "procedure": procedure, "calibration": calibration}
    if calibration.report is None:
        context["hold_up"] = calibrating.calibrate.hold_up(calibration_id=pk)
        return render(request, "labscore/calibrating.html" + ("#live" if request.htmx else ""), context)
    if request.htmx:
        return HttpResponseClientRefresh()
    method = request.GET.get("method", DEFAULT)
    if method not in METHODS:
        raise Http404
    return render(request, "labscore/comparison.html", context | _compared(calibration, calibration.report, method))


def _compared(calibration: Calibration, report: dict[str, Any], method: str) -> dict[str, Any]:
    procedure, results = calibration.procedure, report["methods"]
    outline, chosen = procedure.parsed.outline, results[method]
    in_use = Version.in_force(procedure).name
    schemes = [scheme for scheme in comparison.SCHEMES if scheme in chosen["errors"]]
    lowest = {scheme: min(result["errors"][scheme] for result in results.values()) for scheme in schemes}
    rows = [
        {
            "key": key,
            "name": worded(name),
            "errors": [(error := results[key]["errors"][scheme], error == lowest[scheme]) for scheme in schemes],
            "cosine": 100 * results[key]["cosine"],
            "plot": charts.step_by_step(
                worded(name),
                list(zip(["", *outline.steps], results[key]["step_by_step"], strict=True)),
                _("Steps done"),
            ),
            "is_in_use": calibrating.version(procedure, calibration, key).name == in_use,
        }
        for key, name in METHODS.items()
    ]
    intervals = chosen.get("intervals") or [[]] * len(outline.steps)
    widest = max(*outline.shares, *chosen["weights"], *(end for interval in intervals for end in interval))
    shares = zip(outline.steps, outline.shares, chosen["weights"], intervals, strict=True)
    expert_schemes = [scheme for scheme in schemes if any(scheme in own for own in chosen["by_expert"].values())]
    return {
        "report": report,
        "schemes": schemes,
        "rows": rows,
        "row": rows[list(METHODS).index(method)],
        "chosen": chosen,
        "typical_miss": {key: results[key]["typical_miss"] for key in (DEFAULT, "prior")},
        "weights": [
            (
                step,
                [100 * each for each in (guess, share, *interval)],
                [round(96 * each / widest, 1) + 2 for each in (guess, share, *interval)],
            )
            for step, guess, share, interval in shares
        ],
        "scatter": charts.scatter(report["plotted"], chosen["held_out"]),
        "curves": charts.error_curves(chosen["curves"]) if len(chosen["curves"][schemes[0]]) > 1 else None,
        "expert_schemes": expert_schemes,
        "by_expert": [
            (name, [own.get(each) for each in expert_schemes]) for name, own in sorted(chosen["by_expert"].items())
        ],
    }


@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    calibration = access.calibration_for_user(request.user, pk)
    if calibration.job:
        queueing.cancel(calibration.job)
    return redirect("calibrations", calibration.procedure_id)


def use(request: SignedInRequest, pk: int, method: str) -> HttpResponse:
    calibration = access.calibration_for_user(request.user, pk)
    if calibration.report is None or method not in METHODS:
        raise Http404
    return _activate(request, calibration.procedure, calibration, method)


def go_back(request: SignedInRequest, pk: int) -> HttpResponse:
    return _activate(request, access.procedure_for_user(request.user, pk), None, "prior")


def _activate(
    request: SignedInRequest, procedure: Procedure, calibration: Calibration | None, method: str
) -> HttpResponse:
    version = calibrating.version(procedure, calibration, method)
    changes = [
        (each.response, as_percent(float(each.response.mark.earned or 0)), as_percent(each.report["score"]))
        for batch in marking.rescorings(procedure, procedure.sessions.all(), version, released_too=True)
        for each in batch
        if each.response.mark
    ]
    token = compute_version(sorted([response.pk, before, after] for response, before, after in changes))
    if request.method == "POST":
        if request.POST.get("preview", token) == token:
            released_too = "released_too" in request.POST
            calibrating.activate(procedure, calibration, method, request.user, released_too=released_too)
            messages.success(request, _("Sessions are now scored by: %(name)s.") % {"name": worded(version.name)})
            return redirect("calibrations", procedure.pk)
        messages.warning(request, _("Something changed since the preview, so nothing was saved. Check it again."))
    changes.sort(key=lambda change: -abs(change[2] - change[1]))
    context = {
        "course": procedure.course,
        "procedure": procedure,
        "version": version,
        "token": token,
        "can_drop": method.startswith("ann"),
        "changes": changes[:CHANGES_SHOWN],
        "count": len(changes),
        "released": sum(response.attempt.release_id is not None for response, *_ in changes),
    }
    return render(request, "labscore/activate.html", context)
