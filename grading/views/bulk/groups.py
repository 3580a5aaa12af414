from typing import Any

from django.http import HttpResponse
from django.urls import reverse

from grading import rubrics
from grading.bulk import groups, lines, rulings, undecided
from grading.bulk.lines import Line
from grading.forms.bulk import GroupForm
from grading.review.cards import answer_html, chips_to_review
from grading.verdicts import Basis
from grading.views.bulk.desk import desk, render_conflicts, saved, valid
from grading.views.desk import open_question
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.models import Mark, Question


def in_groups(request: SignedInRequest, pk: int, skipped: int = 0) -> HttpResponse:
    question = open_question(request, pk)
    notice = ""
    if request.method == "POST":
        ruled = valid(GroupForm(request.POST)).rulings()
        outcome = rulings.record(question.assessment, ruled, Mark.Act.GROUPED, Basis.GROUP, request.user)
        notice = saved(outcome)
        if outcome.conflicts:
            return render_conflicts(request, question, "groups", request.path, notice, outcome)
    return next_group(request, question, skipped, notice)


def next_group(request: SignedInRequest, question: Question, skipped: int, notice: str) -> HttpResponse:
    rubric = rubrics.rubric_of(question)
    left = groups.groups(rubric, request.user)[skipped:]
    context: dict[str, Any] = {"skipped": skipped, "following": skipped + 1, "left": len(left)}
    if left:
        group, lead = left[0], left[0].lead
        ticked = [concept for concept, present in undecided.best_guess(lead, group.predictions).items() if present]
        chips = chips_to_review(rubric, group.predictions, ticked)
        texts = [answer_html(lead.text, chips), *(lines.with_changes(lead.text, v[0].text) for v in group.variants[1:])]
        variants = [
            Line(lines.ids(each), True, text, len(each)) for each, text in zip(group.variants, texts, strict=True)
        ]
        context |= {"group": group, "chips": chips, "variants": variants}
    else:
        context["next_question"] = undecided.unfinished(question.assessment).filter(number__gt=question.number).first()
    address = reverse("review-groups", args=[question.pk, skipped] if skipped else [question.pk])
    return desk(request, question, "groups", address, notice, context)
