from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading import forgetting
from grading.engine.training.recipe import Recipe
from grading.fine_tuning import training
from grading.forms.training import ComparisonForm, RecipeForm
from grading.models.training import Method, version_name
from grading.suggesting import model_loader
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.views.refusals import showing_refusal
from tutormark.jobs import queueing


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    compares = "comparison" in request.POST
    if request.POST.get("method") == Method.ADAPTER:
        with showing_refusal(request):
            training.start(course, request.user, None)
        return redirect("training", pk)
    recipe_form = RecipeForm(request.POST if request.POST and not compares else None)
    comparison_form = ComparisonForm(request.POST if compares else None)
    if recipe_form.is_valid() or comparison_form.is_valid():
        with showing_refusal(request):
            if compares:
                training.start(course, request.user, Recipe(), **comparison_form.cleaned_data)
            else:
                training.start(course, request.user, recipe_form.recipe)
        return redirect("training", pk)
    trainings = list(course.trainings.select_related("job", "by").order_by("-pk"))
    unfinished = next((each for each in trainings if each.job and not each.job.is_over), None)
    context = {
        "course": course,
        "recipe_form": recipe_form,
        "comparison_form": comparison_form,
        "base_model": settings.TUNING_BASE_MODEL,
        "trainings": [(each, training.did_worse(each)) for each in trainings],
        "unfinished": unfinished,
        "hold_up": training.train.hold_up(training_id=unfinished.pk) if unfinished else "",
        "active": model_loader.active_training(course.pk),
        "activations": course.activations.select_related("by", "training").order_by("-pk")[:20],
    }
    return render(request, "grading/training.html" + ("#live" if request.htmx else ""), context)


@require_POST
def evaluation_create(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    with showing_refusal(request):
        training.start_evaluation(course, request.user, request.POST.get("fingerprint", ""))
    return redirect("training", pk)


@require_POST
def cancel(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    chosen = get_object_or_404(access.course_for_user(request.user, pk).trainings, number=number)
    if chosen.job:
        queueing.cancel(chosen.job)
    return redirect("training", pk)


@require_POST
def delete(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    for version in forgetting.flagged(access.course_for_user(request.user, pk)).filter(number=number):
        forgetting.delete_version(version, request.user)
    return redirect("training", pk)


@require_POST
def activate(request: SignedInRequest, pk: int, number: int | None = None) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    chosen = None if number is None else get_object_or_404(course.trainings, number=number)
    with showing_refusal(request):
        training.activate(course, chosen, request.user)
        notice = _("%(version)s now pre-marks this course. Decisions stay as they are.")
        messages.success(request, notice % {"version": version_name(number)})
    return redirect("training", pk)
