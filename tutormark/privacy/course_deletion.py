"""Deleting a whole course. Its members lose access at once, and a job then deletes its rows in batches."""

from django.db import transaction
from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Course
from tutormark.courses.refusal import Refused
from tutormark.privacy import erasing, holdings
from tutormark.privacy.models import Erasure


@transaction.atomic
def begin_deletion(course: Course) -> None:
    """Remove every member and invitation. Raises `Refused` unless the course is archived and has no import running."""
    locking.lock_course(course.pk)
    if not Course.objects.filter(pk=course.pk, is_archived=True).exists():
        raise Refused(_("Archive the course before you delete it."))
    erasing.delete_uploads(course)
    course.members.update(is_removed=True)
    course.invitations.all().delete()


def delete_next_batch(course: Course, user: User) -> bool:
    """Erase some learners or, once none is left, delete the course. Return whether the course is gone."""
    if erasing.erase_batch(course, holdings.learners_of(course), Erasure.Cause.TUTOR, user):
        return False
    with transaction.atomic():
        for kind in KINDS.values():
            kind.delete_course_data(course)
        course.delete()
    return True
