"""The pages that every upload has: choosing its files, its preview, and the progress of storing it."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access, previews
from tutormark.courses.forms.uploads import EncodingField
from tutormark.courses.models import Assessment, Parcel, PendingUpload, Preview
from tutormark.files.problems import FileProblem
from tutormark.jobs.models import Job
from tutormark.jobs.queueing import Task


def files_page(
    request: SignedInRequest,
    course_id: int,
    files_form: type[forms.Form],
    keep: Callable[..., PendingUpload],
    template: str,
) -> HttpResponse:
    """Hands the course and the form's fields to `keep`, and leads on to the upload's preview."""
    course = access.course_for_user(request.user, course_id)
    form = files_form(request.POST or None, request.FILES or None, initial=request.GET.dict())
    form.fields["encoding"] = EncodingField()
    if form.is_valid():
        encoding = form.cleaned_data.pop("encoding")
        return redirect(keep(course, **form.cleaned_data).set_encoding(encoding))
    return render(request, template, {"course": course, "form": form})


def preview_page(
    request: SignedInRequest, upload: PendingUpload, template: str, context: Mapping[str, Any] | None = None
) -> HttpResponse:
    """For an upload that is not confirmed yet. The template gets what its previewer draws, as `preview`."""
    if upload.parcel is None:
        raise Http404
    choices = request.POST if request.method == "POST" else None
    shown = {"course": upload.course, "upload": upload, **(context or {})}
    try:
        if not upload.parcel.is_large:
            html = previews.draw(upload, choices, request.user)
        elif choices is not None:
            previews.ask(upload.parcel, choices, request.user)
            return redirect(upload)
        else:
            preview = Preview.objects.filter(parcel=upload.parcel).select_related("job").first()
            if request.htmx and (preview is None or preview.job.is_over):
                return lead_on(request, upload.get_absolute_url())
            preview = preview or previews.ask(upload.parcel, None, request.user)
            if preview.job.is_over:
                # It is shown once, so that opening the page again reads the course as it is then.
                preview.delete()
            if preview.job.state != Job.State.DONE:
                return _waiting_page(request, preview, shown)
            if preview.problem:
                return _refuse(request, upload, preview.problem)
            html = preview.html
    except FileProblem as problem:
        return _refuse(request, upload, str(problem))
    except Parcel.DoesNotExist:
        # Another request has had it stored.
        return redirect(upload)
    return render(request, template, shown | {"preview": mark_safe(html)}) if html else redirect(upload)


def _waiting_page(request: SignedInRequest, preview: Preview, context: dict[str, Any]) -> HttpResponse:
    waiting = {"job": preview.job, "hold_up": previews.prepare.hold_up(parcel_id=preview.parcel_id)}
    return render(request, "courses/reading_upload.html" + ("#live" if request.htmx else ""), context | waiting)


def _refuse(request: SignedInRequest, upload: PendingUpload, problem: str) -> HttpResponse:
    upload.delete()
    messages.error(request, _("%(problem)s Nothing was stored.") % {"problem": problem})
    return redirect(upload.chooser_url)


def progress_page(request: SignedInRequest, upload: PendingUpload, assessment: Assessment, task: Task) -> HttpResponse:
    """Follows the job that stores a confirmed upload, and leads on to the assessment when it is done."""
    if upload.job is None or upload.job.state == Job.State.DONE:
        return lead_on(request, assessment.get_absolute_url())
    if was_reading(request):
        return lead_on(request, upload.get_absolute_url())
    hold_up = task.hold_up(upload_id=upload.pk)
    context = {"course": assessment.course, "assessment": assessment, "job": upload.job, "hold_up": hold_up}
    return render(request, "courses/import_progress.html" + ("#live" if request.htmx else ""), context)


def was_reading(request: SignedInRequest) -> bool:
    """The page that asks for news is still the one that waited for the preview."""
    return request.htmx.trigger == "reading"


def lead_on(request: SignedInRequest, address: str) -> HttpResponse:
    """The whole page goes there, even if only a part of it was asking for news."""
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)
