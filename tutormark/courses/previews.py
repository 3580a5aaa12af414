"""Reading an upload for its preview: at once if its files are small, and otherwise on a worker."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.db import transaction
from django.http import QueryDict
from django.template.loader import render_to_string

from tutormark.accounts.models import User
from tutormark.courses.models import Parcel, PendingUpload, Preview
from tutormark.files.problems import FileProblem
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run

Upload = TypeVar("Upload", bound=PendingUpload)
# It is given the preview's form, if that was sent. It confirms the upload and gives None, or else gives the HTML to
# show inside the form. It may raise `FileProblem`, and confirming twice must do no harm.
Previewer = Callable[[Upload, QueryDict | None, User], str | None]

PREVIEWERS: dict[type[PendingUpload], Previewer[Any]] = {}


def register(model: type[Upload], previewer: Previewer[Upload]) -> None:
    PREVIEWERS[model] = previewer


def get_form_data(choices: QueryDict | None) -> dict[str, str]:
    """Return the last value of each field of a preview's form, or an empty dict if the form was not sent."""
    return {name: str(value) for name, value in choices.items()} if choices else {}


def draw(upload: PendingUpload, choices: QueryDict | None, by: User) -> str | None:
    if (html := PREVIEWERS[type(upload)](upload, choices, by)) is None:
        return None
    sources = [source for source in upload.loaded_sources.values() if source.has_legacy_encoding]
    return render_to_string("courses/encoding_notice.html", {"upload": upload, "sources": sources}) + html


@transaction.atomic
def ask(parcel: Parcel, choices: QueryDict | None, by: User) -> Preview:
    """In place of whatever was asked before. Raises `Parcel.DoesNotExist`."""
    Parcel.objects.select_for_update().get(pk=parcel.pk)
    Preview.objects.filter(parcel=parcel).delete()
    sent = None if choices is None else choices.urlencode()
    return Preview.objects.create(parcel=parcel, by=by, choices=sent, job=prepare.enqueue(parcel_id=parcel.pk))


@task("courses.prepare_preview", Queue.GENERAL)
def prepare(run: Run, parcel_id: int) -> None:
    asked = Preview.objects.filter(job=run.job)
    uploads = (upload for model in PREVIEWERS for upload in model._default_manager.filter(parcel=parcel_id))
    if (preview := asked.first()) is None or (upload := next(uploads, None)) is None:
        return
    with suppress(Parcel.DoesNotExist):
        try:
            html = draw(upload, None if preview.choices is None else QueryDict(preview.choices), preview.by)
        except FileProblem as problem:
            asked.update(problem=str(problem))
            return
        if html is None:
            asked.delete()
        else:
            asked.update(html=html)
