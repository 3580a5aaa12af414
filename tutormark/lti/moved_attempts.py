"""Updating a platform's grades after attempts have moved between learners."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone

from tutormark.courses.models import Attempt
from tutormark.lti import grades
from tutormark.lti.models import Grade, Link
from tutormark.lti.tasks import send_grades


def requeue_grades(member_ids: Sequence[int], **signal: Any) -> None:
    """Queue the best released results of `member_ids`, and clear the grades that no attempt supports any longer."""
    released = Attempt.objects.filter(
        learner=OuterRef("seat__member"), assessment=OuterRef("link__assessment"), release__isnull=False
    )
    unsupported = Grade.objects.filter(~Exists(released), seat__member__in=member_ids).exclude(score=None)
    unsupported.filter(tried_at=None).delete()
    now = timezone.now()
    for link in Link.objects.filter(context__seats__member__in=member_ids).distinct():
        if unsupported.filter(link=link).update(score=None, state=Grade.State.PENDING, failures=0, due_at=now):
            send_grades.schedule(now, link_id=link.pk)
        grades.queue(link, member_ids)
