"""Recognising an erased learner in a later import, without storing who they were."""

from collections.abc import Iterable, Mapping, Sequence

from django.utils.crypto import salted_hmac

from tutormark.courses.models import Course, ErasedIdentifier, LearnerAlias, Membership
from tutormark.courses.person import PERSON_FIELDS, Person, make_match_key


def record_erased_learners(course: Course, learners: Sequence[Membership]) -> None:
    """Store a digest of each name, address and id of `learners`. Call it before their rows are deleted."""
    named = [learner for learner in learners if not learner.is_anonymous]
    values = [
        *((field, getattr(learner, field)) for learner in named for field in PERSON_FIELDS),
        *(("email", learner.address) for learner in named),
        *LearnerAlias.objects.filter(member__in=named).values_list("field", "value"),
    ]
    # Sorted, so that the order of the rows does not show which digests belong together.
    digests = sorted(_compute_digests(course, values))
    ErasedIdentifier.objects.bulk_create(
        (ErasedIdentifier(course=course, digest=digest) for digest in digests), ignore_conflicts=True
    )


def find_erased_rows(course: Course, people: Mapping[int, Person]) -> set[int]:
    """Return the keys of `people` whose name, address or id is that of a learner erased from `course`."""
    if not (erased := set(course.erased_identifiers.values_list("digest", flat=True))):
        return set()
    return {
        row
        for row, person in people.items()
        if erased & _compute_digests(course, ((field, getattr(person, field)) for field in PERSON_FIELDS))
    }


def _compute_digests(course: Course, values: Iterable[tuple[str, str]]) -> set[str]:
    """Return an HMAC of each non-empty (field, value), keyed by SECRET_KEY and specific to `course`."""
    return {
        salted_hmac("erased-learner", f"{course.pk}:{field}:{key}", algorithm="sha256").hexdigest()
        for field, value in values
        if (key := make_match_key(field, value))
    }
