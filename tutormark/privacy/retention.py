"""Erasing learners once their course's retention period is over, and never without a warning."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from tutormark.accounts import mail
from tutormark.accounts.models import User
from tutormark.courses import regrades
from tutormark.courses.models import Attempt, Course, Membership, Role
from tutormark.privacy import erasing, holdings
from tutormark.privacy.models import Erasure, Notice, Retention

WARNING = timedelta(days=30)
MONTH = timedelta(days=365.25 / 12)


@transaction.atomic
def choose(course: Course, months: int | None, by: User) -> None:
    if months:
        Retention.objects.update_or_create(course=course, defaults={"months": months, "by": by})
    else:
        Retention.objects.filter(course=course).delete()
    withdraw_notices(course)


def expiring(course: Course) -> QuerySet[Membership]:
    """Those whose period is over, or will be once a warning has run."""
    if not (period := Retention.objects.filter(course=course).first()):
        return Membership.objects.none()
    now = timezone.now()
    since = now + WARNING - period.months * MONTH
    # A draft has no date, and they may be writing it at this moment.
    writing = Q(state=Attempt.State.DRAFT, assessment__is_open=True, learner__user__last_login__gt=now - WARNING)
    at_work = Attempt.objects.filter(_active_since(since) | writing, learner=OuterRef("pk"))
    awaiting_reply = regrades.waiting().filter(assessment__course=course).values("mark__response__attempt__learner")
    # Staff who only tried out a lab bench were never learners.
    has_sat = Exists(Attempt.objects.filter(learner=OuterRef("pk")))
    learners = holdings.learners_of(course).filter(Q(role=Role.LEARNER) | has_sat)
    return learners.filter(~Exists(at_work), joined_at__lte=since).exclude(pk__in=awaiting_reply)


def _active_since(moment: object) -> Q:
    return Q(submitted_at__gt=moment) | Q(release__at__gt=moment)


def standing_notices(course: Course) -> QuerySet[Notice]:
    later_work = Attempt.objects.filter(_active_since(OuterRef("erase_at") - WARNING), learner=OuterRef("learner"))
    return Notice.objects.filter(learner__in=expiring(course)).exclude(Exists(later_work))


def withdraw_notices(course: Course) -> None:
    """From those who have done something since, or whose period is now longer."""
    Notice.objects.filter(course=course).exclude(pk__in=standing_notices(course)).delete()


@transaction.atomic
def warn(course: Course) -> None:
    erase_at = timezone.now() + WARNING
    learners = list(expiring(course).filter(erasure_notice=None))
    Notice.objects.bulk_create(Notice(learner=each, course=course, erase_at=erase_at) for each in learners)
    if learners:
        _write(course, learners, erase_at)


def _write(course: Course, learners: list[Membership], erase_at: datetime) -> None:
    context = {"course": course, "erase_at": erase_at, "count": len(learners)}
    readers = [(each, "erasure_for_tutor") for each in course.tutors]
    readers += [(each, "erasure_for_learner") for each in learners]
    reachable = [(member, template) for member, template in readers if member.address and not member.is_removed]
    mail.post([mail.letter(member.address, template, member=member, **context) for member, template in reachable])


@transaction.atomic
def erase_some(course: Course) -> bool:
    """Of those whose warning has run out. Says whether there were any."""
    due = standing_notices(course).filter(erase_at__lte=timezone.now())
    return erasing.erase_batch(course, Membership.objects.filter(erasure_notice__in=due), Erasure.Cause.RETENTION)
