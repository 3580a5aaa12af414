from contextlib import suppress
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from tutormark.accounts.models import Letter, User
from tutormark.courses.models import Course, Invitation
from tutormark.courses.models.uploads import KEPT_UNCONFIRMED
from tutormark.courses.refusal import Refused
from tutormark.exchange.course_file.loading import discard_abandoned
from tutormark.jobs.models import Job, Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run
from tutormark.privacy import copies, course_deletion, retention
from tutormark.privacy.models import Retention
from tutormark.webhooks.models import Delivery

PERIOD = timedelta(days=1)
# A file whose import failed can be tried again for this long.
KEPT_FAILED = timedelta(days=30)
# A webhook's message, once it is sent or given up.
KEPT_DELIVERED = timedelta(days=30)
# No e-mailed link is valid for longer.
REFUSED_EMAIL_RETENTION = timedelta(days=30)


@task("privacy.tidy", Queue.GENERAL, at_start=True)
def tidy(run: Run) -> None:
    """Each day, delete what has served its purpose, and apply every retention period."""
    now = timezone.now()
    tidy.schedule(now + PERIOD)
    Session.objects.filter(expire_date__lt=now).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Delivery.objects.filter(due_at=None, created_at__lt=now - KEPT_DELIVERED).delete()
    Letter.objects.failed().filter(created_at__lt=now - REFUSED_EMAIL_RETENTION).delete()
    discard_abandoned()
    for uploads in copies.uploads():
        uploads.filter(job=None, created_at__lt=now - KEPT_UNCONFIRMED).delete()
        uploads.filter(created_at__lt=now - KEPT_FAILED).exclude(job__state__in=Job.UNFINISHED).delete()
    for course_id in Retention.objects.values_list("course", flat=True):
        apply_retention.enqueue(course_id=course_id)


@task("privacy.apply_retention", Queue.GENERAL)
def apply_retention(run: Run, course_id: int) -> None:
    run.wait_for_twin()
    if (course := Course.objects.filter(pk=course_id).first()) is None:
        return
    retention.withdraw_notices(course)
    retention.warn(course)
    # While a file is being imported, it is left for tomorrow.
    with suppress(Refused):
        if retention.erase_some(course):
            apply_retention.enqueue(course_id=course_id)


@task("privacy.delete_course", Queue.GENERAL)
def delete_course(run: Run, course_id: int, user_id: int) -> None:
    course = Course.objects.filter(pk=course_id).first()
    if course and not course_deletion.delete_next_batch(course, User.objects.get(pk=user_id)):
        delete_course.enqueue(course_id=course_id, user_id=user_id)
