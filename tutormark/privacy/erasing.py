"""Erasing learners from a course, for good."""

from collections.abc import Sequence
from contextlib import suppress

from axes.models import AccessAttempt
from django.db import transaction
from django.db.models import Count, ProtectedError, Q, QuerySet
from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.erased_learners import record_erased_learners
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Attempt, Course, Mark, Membership, Release, Role
from tutormark.courses.refusal import Refused
from tutormark.exchange.course_file.loading import IMPORTED, discard_abandoned
from tutormark.jobs.models import Job
from tutormark.privacy import copies, holdings, journal
from tutormark.privacy.models import Erasure

# To a transaction: few enough that learners who are saving drafts hardly wait.
MAX_BATCH_LEARNERS, MAX_BATCH_ANSWERS = 500, 2000


@transaction.atomic
def erase(course: Course, learners: Sequence[Membership], cause: Erasure.Cause, by: User | None = None) -> None:
    """All that `holdings` finds goes with the membership, except what a kind must delete for itself.

    Someone who is now staff keeps the membership, and loses the rest.
    """
    leaving = [each for each in learners if each.role == Role.LEARNER]
    locking.lock_for(attempts := Attempt.objects.filter(learner__in=learners))
    delete_uploads(course)
    record_erased_learners(course, learners)
    for kind in KINDS.values():
        kind.forget(course, learners)
    copies.deliveries(course, learners).delete()
    copies.invitations(course, leaving).delete()
    journal.record_erasure(course, learners, cause)
    correspondence = copies.Correspondence(course, learners)
    authors = list(_imported_authors(learners))
    attempts.delete()
    _strip([each for each in learners if each.role != Role.LEARNER])
    Membership.objects.filter(pk__in=[learner.pk for learner in leaving]).delete()
    for user in [*authors, *(learner.user for learner in leaving if learner.user)]:
        _close_account(user)
    correspondence.note_who_has_gone()
    correspondence.unsent().delete()
    transaction.on_commit(correspondence.delete_saved)
    course.erasures.create(cause=cause, by=by, learners=len(learners))


def erase_batch(course: Course, learners: QuerySet[Membership], cause: Erasure.Cause, user: User | None = None) -> bool:
    """Erase as many of `learners` as fit in one short transaction, and return whether there were any."""
    first = Membership.objects.filter(
        pk__in=list(learners.order_by("pk").values_list("pk", flat=True)[:MAX_BATCH_LEARNERS])
    )
    batch, answer_count = [], 0
    for learner in first.select_related("user").annotate(answer_count=Count("attempts__responses")):
        if answer_count < MAX_BATCH_ANSWERS:
            batch.append(learner)
            answer_count += learner.answer_count
    if batch:
        erase(course, batch, cause, user)
    return bool(batch)


def _strip(staff: Sequence[Membership]) -> None:
    for rows in holdings.own_rows(staff):
        rows.delete()
    Membership.objects.filter(pk__in=[each.pk for each in staff]).update(
        student_id="", canvas_id="", external_id="", is_on_roster=False
    )


def delete_uploads(course: Course) -> None:
    # Only the jobs that are about to go know of these half-made copies.
    discard_abandoned()
    for uploads in copies.uploads():
        own = uploads.filter(course=course)
        if own.filter(job__state__in=Job.UNFINISHED).exists():
            raise Refused(_("A file is being imported into this course. Try again when that has ended."))
        # A job's message may quote a row.
        Job.objects.filter(pk__in=list(own.values_list("job", flat=True))).delete()
        own.delete()


def _imported_authors(learners: Sequence[Membership]) -> QuerySet[User]:
    """What a learner did in their own name, such as a self-assessment, has an author in a course's file."""
    releases = Release.objects.filter(attempt__learner__in=learners).values("by")
    marks = Mark.objects.filter(response__attempt__learner__in=learners).values("by")
    return User.objects.filter(Q(pk__in=releases) | Q(pk__in=marks), username__startswith=IMPORTED, is_active=False)


def _close_account(user: User) -> None:
    """Not one that is in another course, or that has marked or edited anything."""
    if not user.is_superuser:
        with suppress(ProtectedError):
            User.objects.filter(pk=user.pk).delete()
            AccessAttempt.objects.filter(username=user.username).delete()
