"""Signed links, by which a learner with no account sees one result."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse

from tutormark.accounts.models import User
from tutormark.courses.models import Attempt, Membership, Role

LIFE = timedelta(days=30)
SALT = "result-link"


def path_to(attempt: Attempt, shown_to: User | None = None) -> str:
    """One that a tutor is shown, to pass on, works only while they are a tutor of the course."""
    signed = [attempt.pk, _moment(attempt), shown_to and shown_to.pk, attempt.link_version]
    return reverse("linked-result", args=[signing.dumps(signed, salt=SALT)])


def for_letter(attempt: Attempt) -> dict[str, object]:
    """The `path` by which its learner reaches the result, and for how many `days` if it is a signed link."""
    user = attempt.learner.user
    # Someone who comes from an LMS has an account, but no password to open it with.
    if user is not None and user.has_usable_password():
        return {"path": reverse("result", args=[attempt.pk]), "days": None}
    return {"path": path_to(attempt), "days": LIFE.days}


def attempt_for_token(token: str) -> Attempt | None:
    try:
        pk, moment, shown_to, *version = signing.loads(token, salt=SALT, max_age=LIFE)
    except signing.BadSignature:
        return None
    tutors = Membership.objects.filter(user=shown_to, role=Role.TUTOR, is_removed=False)
    if shown_to and not tutors.filter(course__assessments__attempts=pk).exists():
        return None
    attempts = Attempt.objects.select_related("assessment__course", "learner", "release")
    attempt = attempts.filter(
        pk=pk, link_version=version[0] if version else 0, release__isnull=False, learner__is_removed=False
    ).first()
    return attempt if attempt and _moment(attempt) == moment else None


def _moment(attempt: Attempt) -> float | None:
    """An id alone won't do, since a site that is restored from a backup gives the later ones out again."""
    return attempt.submitted_at.timestamp() if attempt.submitted_at else None
