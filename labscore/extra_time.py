"""A learner asks for more time, and a tutor answers."""

from django.db import transaction
from django.db.models import Max
from django.urls import reverse

from labscore import marking
from labscore.models import ExtraTime
from tutormark.accounts import mail
from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.confirmation import Confirmation
from tutormark.courses.models import Attempt, Course, Membership, Role
from tutormark.courses.revising import Effect


def latest(course: Course) -> list[ExtraTime]:
    """For each learner who has any. Open requests come first."""
    entries = ExtraTime.objects.filter(learner__course=course, learner__is_removed=False)
    newest = entries.values("learner").annotate(last=Max("pk")).values("last")
    return list(ExtraTime.objects.filter(pk__in=newest).select_related("learner").order_by("grant", "learner__name"))


def is_asking(learner: Membership) -> bool:
    entry = learner.extra_times.order_by("pk").last()
    return entry is not None and not entry.grant


@transaction.atomic
def ask(learner: Membership, by: User) -> None:
    if is_asking(learner):
        return
    ExtraTime.objects.create(learner=learner, by=by)
    tutors = learner.course.members.filter(role=Role.TUTOR, is_removed=False).select_related("user")
    path = reverse("lab", args=[learner.course_id])
    mail.post([mail.letter(each.address, "extra_time", learner=learner, path=path) for each in tutors if each.address])


@transaction.atomic
def grant(learner: Membership, amount: str, by: User, confirmation: Confirmation) -> Effect | None:
    """It also holds for earlier sessions. If it moves a mark and isn't confirmed, it only says what it would do."""
    attempts = Attempt.objects.filter(lab_sessions__learner=learner)
    locking.lock_for(attempts)
    ExtraTime.objects.create(learner=learner, grant=amount, by=by)
    if effect := marking.preview_or_rescore(learner.lab_sessions.all(), by, confirmation):
        transaction.set_rollback(True)
    return effect
