from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.views.imports import files_page, lead_on, preview_page, was_reading
from tutormark.exchange import importing
from tutormark.exchange.forms import FileForm
from tutormark.exchange.models import Import


def choose_file(request: SignedInRequest, pk: int) -> HttpResponse:
    return files_page(request, pk, FileForm, partial(importing.keep, by=request.user), "exchange/choose_file.html")


def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    """Once the preview is confirmed, this page follows the job, and then leads on to what was stored."""
    upload = get_object_or_404(Import.objects.select_related("job"), pk=pk)
    course = access.course_for_user(request.user, upload.course_id)
    if upload.is_under_way and not upload.outcome:
        if was_reading(request):
            return lead_on(request, upload.get_absolute_url())
        hold_up = importing.store.hold_up(import_id=upload.pk)
        progress = {"course": course, "upload": upload, "job": upload.job, "hold_up": hold_up}
        return render(request, "exchange/progress.html" + ("#live" if request.htmx else ""), progress)
    if request.htmx and (upload.outcome or not was_reading(request)):
        return lead_on(request, upload.get_absolute_url())
    if upload.outcome:
        messages.success(request, upload.outcome)
        return redirect(upload.address)
    return preview_page(request, upload, "exchange/preview.html")
