"""The page on which an expert scores examples, and sees what the networks make of them."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from mcq import examples, pictures, proposals, wording
from mcq.engine.judge import OVERALL, as_patterns, every_answer
from mcq.forms.examples import ExampleForm
from mcq.models import Example, Proposal
from mcq.views.staff import Visit
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.views.refusals import showing_refusal


def teach(request: SignedInRequest, pk: int) -> HttpResponse:
    visit = Visit.to(request, pk)
    question, key = visit.question, visit.version.key
    if reason := proposals.why_not_teach(key):
        messages.info(request, reason)
        return redirect("values", pk)
    criteria, counts = wording.criteria(question), examples.given(question)
    context = visit.context | _training(visit, criteria, counts)
    if request.htmx:
        return render(request, "mcq/proposal.html", context)

    standing = examples.standing(question, key)
    outdated = examples.find_outdated(standing.values(), key)
    sent = "".join((request.POST or request.GET).getlist("ticked"))
    if unknown := sorted(set(sent) - set(key.letters)):
        messages.error(
            request, _("There is no option %(unknown)s in this question. Nothing was saved.") % {"unknown": unknown[0]}
        )
        return redirect("teach", pk)
    ticked = key.in_order(sent)
    form = ExampleForm(key, criteria, standing.get(ticked), request.POST if request.POST and ticked else None)
    if form.is_bound and ("withdraw" in request.POST or form.is_valid()) and _give(visit, ticked, form):
        return redirect("teach", pk)
    skips = int(skip) if (skip := request.GET.get("skip", "")[:6]).isdecimal() else 0
    judge = context["proposal"].judge if context["proposal"] and not context["is_outdated"] else None
    outdated_ticks = [letters for letters, example in standing.items() if example in outdated]
    if ticked:
        asked: examples.Asked | None = examples.Asked(ticked, "")
    elif skips < len(outdated_ticks):
        asked = examples.Asked(outdated_ticks[skips], _("It was scored under the earlier key"))
        form = ExampleForm(key, criteria, standing[outdated_ticks[skips]], None)
    else:
        asked = examples.to_ask(key, standing, counts, judge, skips - len(outdated_ticks))
    if asked:
        context |= {"asked": asked, "given_by": counts[asked.ticked], "earlier": standing.get(asked.ticked)}
        context["by_scheme"] = key.score(asked.ticked, {}).overall
    rows = [(each, _scores(each, criteria), counts[each.ticked]) for each in reversed(standing.values())]
    context |= {"form": form, "skips": skips, "examples": rows, "outdated_examples": outdated}
    return render(request, "mcq/teach.html", context)


def _scores(example: Example, criteria: dict[str, str]) -> list[str]:
    return list(examples.filled_in([example], criteria)[example.ticked].values())


def _give(visit: Visit, ticked: str, form: ExampleForm) -> bool:
    request = visit.request
    form.is_valid()
    scores = None if "withdraw" in request.POST else form.scores
    try:
        with showing_refusal(request):
            proposals.give_example(visit.question, ticked, scores, request.user, form.cleaned_data.get("seen"))
    except proposals.Contradiction:
        other = examples.standing(visit.question, visit.version.key)[ticked]
        overall = examples.filled_in([other], [OVERALL])[ticked][OVERALL]
        form.data = request.POST.dict() | {"seen": other.pk}
        form.add_error(
            None,
            _("%(by)s has given %(other)s other scores: %(overall)s overall. Save again to replace them with yours.")
            % {"by": other.by, "other": other, "overall": overall},
        )
        return False
    return True


def _training(visit: Visit, criteria: dict[str, str], counts: Counter[str]) -> dict[str, Any]:
    question, version, key = visit.question, visit.version, visit.version.key
    stored = list(question.proposals.order_by("-number"))
    finished = [each for each in stored if each.networks]
    proposal = finished[0] if finished else None
    lesson = proposals.lesson(question, key)
    is_outdated = proposals.is_outdated(proposal, key)
    is_training = len(lesson) >= proposals.FEWEST_EXAMPLES and proposals.is_training(question)
    drawn = next((each for each in stored if each.curves and not (is_outdated and each.networks)), None)
    context: dict[str, Any] = {
        "criteria": criteria,
        "scheme": wording.scheme_name(key),
        "missing": max(0, proposals.FEWEST_EXAMPLES - len(lesson)),
        "is_training": is_training,
        "is_stale": not proposals.is_up_to_date(proposal, key, lesson),
        "hold_up": proposals.train_networks.hold_up(question_id=question.pk) if is_training else "",
        "proposal": proposal,
        "is_outdated": is_outdated,
        "is_active_outdated": proposals.is_outdated(version.proposal, key),
        "earlier_proposals": [earlier for earlier in finished[1:] if not proposals.is_outdated(earlier, key)],
    }
    if drawn:
        context["curve"] = pictures.error_plot(drawn.curves, list(criteria))
        context["legend"] = [
            (place % pictures.COLOURS, name)
            for place, (each, name) in enumerate(criteria.items())
            if each in drawn.curves
        ]
    if proposal and not is_outdated:
        shifts = proposals.shifts(version, proposal, counts)
        context |= {"shifts": shifts, "shifted": len({pk for shift in shifts for pk in shift.learner_ids})}
        context |= {"scheme_error": proposals.scheme_error(key, proposal), "diagrams": _diagrams(proposal, criteria)}
    return context


def _diagrams(proposal: Proposal, criteria: dict[str, str]) -> list[tuple[list[str], float, pictures.Diagram]]:
    """The main tree of each different network, its share of the output, and the criteria that it scores."""
    networks = proposal.judge.networks
    patterns = as_patterns(proposal.letters, every_answer(proposal.letters))
    return [
        (
            [name for criterion, name in criteria.items() if networks.get(criterion) == network],
            network.agreement(patterns),
            pictures.diagram(network.trees[0][1], proposal.letters),
        )
        for network in dict.fromkeys(networks[criterion] for criterion in criteria if criterion in networks)
    ]


@require_POST
def train(request: SignedInRequest, pk: int) -> HttpResponse:
    proposals.train_networks.enqueue(question_id=Visit.to(request, pk).question.pk)
    return redirect("teach", pk)


@require_POST
def activate(request: SignedInRequest, pk: int) -> HttpResponse:
    """The proposal with the number sent, or with 0 the scheme."""
    visit = Visit.to(request, pk)
    number = request.POST.get("number", "")
    proposal = next(
        (each for each in visit.question.proposals.all() if each.networks and str(each.number) == number), None
    )
    if not proposal and number != "0":
        messages.error(request, _("A newer proposal has taken that one's place. Look at it before you activate it."))
        return redirect("teach", pk)
    with showing_refusal(request):
        if effect := visit.revise(lambda: proposals.activate(visit.question, proposal, request.user)):
            return render(request, "mcq/activate.html", visit.context | {"effect": effect, "proposal": proposal})
        scorer = proposal or _("The scheme")
        messages.success(request, _("%(scorer)s now scores this question.") % {"scorer": scorer})
    return redirect("teach", pk)
