"""Storing attempts that were collected elsewhere. Their learners need no account."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tutormark.courses.directory import Directory
from tutormark.courses.models import Assessment, Attempt, Course, Membership, Response
from tutormark.courses.person import Person
from tutormark.courses.refusal import Refused


@dataclass(frozen=True)
class Script:
    """One learner's answers, as unsaved responses that name their question."""

    learner: Person
    is_anonymous: bool
    responses: list[Response]
    # The stored member, where the caller has resolved `learner` already.
    member: Membership | None = None


def check_not_practice(assessment: Assessment) -> None:
    if assessment.is_practice:
        raise Refused(_("A practice assessment takes only answers that learners give on the site."))


def store_attempts(assessment: Assessment, scripts: Sequence[Script]) -> list[Attempt]:
    """One for each script, without its responses."""
    return add_attempts(assessment, _learners(assessment.course, scripts))


def add_attempts(assessment: Assessment, learners: Sequence[Membership]) -> list[Attempt]:
    check_not_practice(assessment)
    now = timezone.now()
    return Attempt.objects.bulk_create(
        Attempt(assessment=assessment, learner=learner, state=Attempt.State.MARKING, submitted_at=now, is_uploaded=True)
        for learner in learners
    )


@transaction.atomic
def store_scripts(assessment: Assessment, scripts: Sequence[Script]) -> list[Response]:
    """Takes a fixed number of queries. The caller hands the responses over to be marked."""
    for attempt, script in zip(store_attempts(assessment, scripts), scripts, strict=True):
        for response in script.responses:
            response.attempt = attempt
            response.state = Response.State.WAITING
    return Response.objects.bulk_create(response for script in scripts for response in script.responses)


def _learners(course: Course, scripts: Sequence[Script]) -> list[Membership]:
    directory = Directory(course, [script.learner for script in scripts if not (script.is_anonymous or script.member)])
    learners = [
        script.member
        or (directory.anonymous(script.learner.name) if script.is_anonymous else directory.find_or_add(script.learner))
        for script in scripts
    ]
    directory.save()
    return learners
