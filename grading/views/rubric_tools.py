"""The parts of the rubric editor that ask the server. Each is sent the whole form, and none saves the rubric."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from grading import rubrics
from grading.authoring import drafts, surveys, trials
from grading.forms.rubric_drafts import RubricDraftForm
from grading.forms.rubrics import RubricEditor, TrialForm
from grading.models import RubricDraft, Survey, Trial
from grading.suggesting import premarking
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.models import Question
from tutormark.jobs.models import Job
from tutormark.jobs.queueing import get_worker_warning


def _editor(request: SignedInRequest, pk: int) -> RubricEditor:
    return RubricEditor(Question(assessment=access.assessment_for_user(request.user, pk)), request.POST)


@require_POST
def advise(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "grading/editor_advice.html", {"editor": _editor(request, pk)})


@require_POST
def draft(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "grading/editor_draft.html", {"editor": _editor(request, pk)})


@require_POST
def model_draft_create(request: SignedInRequest, pk: int) -> HttpResponse:
    editor, form = _editor(request, pk), RubricDraftForm(request.POST)
    if not form.is_valid():
        return render(request, "grading/editor_model_draft.html", {"error": next(iter(form.errors.values()))[0]})
    rubric_draft = drafts.request_draft(
        editor.question.assessment,
        request.user,
        fingerprint=form.cleaned_data["fingerprint"],
        question_text=form.cleaned_data["text"],
        model_answer=form.cleaned_data["model_answer"],
        existing_concepts=[row.typed.replace("\x00", "") for row in editor.concepts if row.typed.strip()],
    )
    return _render_model_draft(request, rubric_draft)


def model_draft_detail(request: SignedInRequest, pk: int, draft_id: int) -> HttpResponse:
    assessment = access.assessment_for_user(request.user, pk)
    own_drafts = RubricDraft.objects.filter(assessment=assessment, created_by=request.user).select_related("job")
    return _render_model_draft(request, own_drafts.filter(pk=draft_id).first())


def _render_model_draft(request: SignedInRequest, rubric_draft: RubricDraft | None) -> HttpResponse:
    context = {"draft": rubric_draft, "worker_warning": get_worker_warning(drafts.draft_rubric.queue)}
    return render(request, "grading/editor_model_draft.html", context)


@require_POST
def start_trial(request: SignedInRequest, pk: int) -> HttpResponse:
    editor, form = _editor(request, pk), TrialForm(request.POST)
    if not all([form.is_valid(), editor.is_valid()]):
        problems = [
            each for errors in [form.errors, *editor.concepts.errors, editor.errors] for each in errors.values()
        ]
        return render(request, "grading/editor_trial.html", {"problem": problems[0][0]})
    question, answer = form.cleaned_data["text"], form.cleaned_data["trial_answer"]
    return _trial_page(
        request, trials.start(editor.question.assessment, request.user, question, editor.wording, answer)
    )


def trial(request: SignedInRequest, pk: int) -> HttpResponse:
    """The tutor's latest here."""
    assessment = access.assessment_for_user(request.user, pk)
    return _trial_page(request, Trial.objects.filter(assessment=assessment, by=request.user).order_by("pk").last())


def _trial_page(request: SignedInRequest, trial: Trial | None) -> HttpResponse:
    context = {"trial": trial, "outcome": trials.outcome(trial), **_waiting(trial.job)} if trial else {}
    return render(request, "grading/editor_trial.html", context)


def survey(request: SignedInRequest, pk: int) -> HttpResponse:
    question = access.question_for_user(request.user, pk)
    rubric = get_object_or_404(rubrics.with_criteria().filter(question=question).order_by("-version")[:1])
    if request.method == "POST":
        surveys.start(question)
    context = {"question": question, "concepts": {each.concept_id: each.concept for each in rubric.criteria.all()}}
    if latest := Survey.objects.filter(question=question).select_related("job").first():
        context |= {"survey": latest, "statements": surveys.statements(latest), **_waiting(latest.job)}
        context["is_outdated"] = latest.rubric_id != rubric.pk
    return render(request, "grading/editor_survey.html", context)


def _waiting(job: Job | None) -> dict[str, object]:
    is_waiting = job is not None and not job.is_over
    return {"is_waiting": is_waiting, "hold_up": premarking.worker_hold_up() if is_waiting else ""}
