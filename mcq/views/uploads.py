from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from mcq import uploads
from mcq.forms.uploads import FilesForm
from mcq.models import Upload
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.views.imports import files_page, preview_page, progress_page


def choose_files(request: SignedInRequest, pk: int) -> HttpResponse:
    return files_page(request, pk, FilesForm, uploads.keep, "mcq/upload.html")


def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    access.course_for_user(request.user, upload.course_id)
    if upload.assessment:
        return progress_page(request, upload, upload.assessment, uploads.store_responses)
    return preview_page(request, upload, "courses/upload_preview.html")
