"""One e-mail to a course's tutors for each batch of posted tests."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.db.models import Max, Min
from django.utils import timezone

from tutormark.accounts import mail
from tutormark.api.models import Submission
from tutormark.courses.models import Assessment, Attempt, Course
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run

# A batch ends when it has been quiet this long.
QUIET = timedelta(minutes=1)
# Tests that never stop coming, or that trickle in, bring one e-mail in this time.
PERIOD = timedelta(minutes=30)


@task("api.tell_tutors", Queue.GENERAL)
@transaction.atomic
def tell_tutors(run: Run, course_id: int) -> None:
    course = Course.objects.select_for_update(no_key=True).get(pk=course_id)
    posted = Submission.objects.filter(assessment__course=course)
    untold = posted.filter(told_at=None)
    batch = untold.exclude(premarked_at=None)
    times = batch.aggregate(first=Min("premarked_at"), last=Max("premarked_at"))
    if times["first"] is None:
        return
    now = timezone.now()
    last_busy = now if untold.filter(premarked_at=None).exists() else times["last"]
    due_at = min(last_busy + QUIET, times["first"] + PERIOD)
    if last_told := posted.aggregate(last=Max("told_at"))["last"]:
        due_at = max(due_at, last_told + PERIOD)
    if due_at > now:
        tell_tutors.schedule(due_at, course_id=course_id)
        return
    counts = Counter(batch.exclude(attempt__state=Attempt.State.RELEASED).values_list("assessment", flat=True))
    batch.update(told_at=now)
    if counts:
        _write(course, counts)


def _write(course: Course, counts: Counter[int]) -> None:
    assessments = [(each, counts[each.pk]) for each in Assessment.objects.filter(pk__in=counts)]
    tutors = [tutor for tutor in course.tutors if tutor.address]
    context = {"course": course, "assessments": assessments, "count": counts.total()}
    mail.post([mail.letter(each.address, "tests_waiting", tutor=each, **context) for each in tutors])
