"""Keeping a file for its preview, and then storing it."""

from django.core.files import File
from django.db import transaction
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses.models import Course
from tutormark.courses.refusal import Refused
from tutormark.exchange import recognising
from tutormark.exchange.models import Import
from tutormark.files.problems import FileProblem
from tutormark.jobs.models import Job, Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Failed, Postponed, Run


def keep(course: Course, file: File, by: User) -> Import:
    return Import(course=course, by=by, name=file.name or "").keep(file=file)


def preview(upload: Import, choices: QueryDict | None, by: User) -> str | None:
    contents = recognising.read(upload.source)
    form = contents.form(upload.course, choices)
    is_confirmed = choices is not None and form.is_valid() and "refresh" not in choices
    if choices is not None and is_confirmed and contents.is_complete(upload.course, form):
        confirm(upload, choices, by)
        return None
    context = {"course": upload.course, "upload": upload, "contents": contents, "form": form}
    return render_to_string("exchange/contents.html", {**context, **contents.preview(upload.course, form)})


@transaction.atomic
def confirm(upload: Import, choices: QueryDict, by: User) -> None:
    """Leave it to a worker. Confirming again changes nothing, unless the import has failed."""
    row = Import.objects.filter(pk=upload.pk)
    current = row.select_for_update().first()
    if current and not current.outcome and not current.is_under_way:
        row.update(by=by, choices=choices.urlencode(), job=store.enqueue(import_id=upload.pk))


@task("exchange.store", Queue.GENERAL)
def store(run: Run, import_id: int) -> None:
    pending = Import.objects.filter(pk=import_id, outcome="", job=run.job)
    if (upload := pending.first()) is None:
        return
    if Import.objects.filter(course=upload.course, job__lt=run.job.pk, job__state__in=Job.UNFINISHED).exists():
        # Two at once would each find the other's attempts missing.
        raise Postponed(_("This waits for an earlier import into the course."))
    try:
        contents = recognising.read(upload.source)
        form = contents.form(upload.course, QueryDict(upload.choices))
        if not form.is_valid():
            raise Refused(_("The course has changed since the preview. Check your choices again."))
        contents.store_batches(upload.course, form.cleaned_data, upload.by, run)
        with run.batch():
            outcome = contents.store(upload.course, form.cleaned_data, upload.by, run)
            pending.update(outcome=outcome.message, address=outcome.address)
            upload.drop_files()
    except (FileProblem, Refused) as reason:
        raise Failed(str(reason)) from None
