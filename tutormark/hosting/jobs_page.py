"""What is waiting, running and failed. An administrator sees every job, and a tutor those of their courses."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from tutormark.accounts.middleware import SignedInRequest
from tutormark.accounts.models import Letter
from tutormark.accounts.tasks import retry_letters, send_letters
from tutormark.courses import access, watched_jobs
from tutormark.hosting import job_names
from tutormark.jobs import queueing
from tutormark.jobs.models import Job, Queue
from tutormark.lti.frames import is_administrator

MOST_SHOWN = 50
SECTIONS = {
    Job.State.FAILED: gettext_lazy("Failed"),
    Job.State.RUNNING: gettext_lazy("Running"),
    Job.State.WAITING: gettext_lazy("Waiting"),
    Job.State.CANCELLED: gettext_lazy("Cancelled"),
}


def show(request: SignedInRequest) -> HttpResponse:
    if not access.can_create_course(request.user):
        raise PermissionDenied
    jobs = _jobs_for(request).defer("notes").order_by("due_at", "pk")
    sections = [
        {"title": title, "count": count, "jobs": job_names.named(jobs.filter(state=state)[:MOST_SHOWN])}
        for state, title in SECTIONS.items()
        if (count := jobs.filter(state=state).count())
    ]
    warnings = list(filter(None, map(queueing.get_worker_warning, Queue.values)))
    context = {"sections": sections, "warnings": warnings, "now": timezone.now(), "most": MOST_SHOWN}
    if is_administrator(request):
        # Not the subject or the body: an administrator has no access to a course's contents.
        letters = Letter.objects.failed().order_by("pk").values("pk", "to", "error", "due_at")
        context |= {"failed_letters": letters[:MOST_SHOWN], "failed_letter_count": letters.count()}
    return render(request, "hosting/jobs.html", context)


@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(_jobs_for(request), pk=pk)
    if queueing.retry(job):
        if job.task == send_letters.name:
            retry_letters()
        messages.success(request, _("The job runs as soon as a worker is free."))
    else:
        messages.info(request, _("That job is running or done already."))
    return redirect("jobs")


@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    if queueing.cancel(get_object_or_404(_jobs_for(request), pk=pk)):
        messages.success(request, _("The job is cancelled. What it had stored is kept."))
    else:
        messages.info(request, _("That job had ended already."))
    return redirect("jobs")


def _jobs_for(request: SignedInRequest) -> QuerySet[Job]:
    if is_administrator(request):
        return Job.objects.all()
    return watched_jobs.of_courses([course.pk for course in access.taught_by(request.user)])
