"""Each learner's best released result in each assessment. The page and the exports read the same rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from tutormark.courses.answering import Standing
from tutormark.courses.models import Assessment, Attempt, Course, Membership, Release, Role
from tutormark.files.writing import Cell

BATCH = 1000


@dataclass(frozen=True)
class Entry:
    # The best released attempt, or else the latest submitted one.
    attempt: Attempt | None
    attempts: int
    has_draft: bool

    @property
    def release(self) -> Release | None:
        return self.attempt.release if self.attempt else None

    @property
    def area_scores(self) -> dict[str, Decimal]:
        return self.release.area_scores if self.release else {}

    @property
    def outcome(self) -> str:
        if self.release:
            return _("Pass") if self.release.passed else _("Fail")
        if self.attempt:
            return self.attempt.get_state_display()
        return str(Attempt.State.DRAFT.label) if self.has_draft else _("No attempt")


def learners(course: Course, only: Assessment | None = None) -> QuerySet[Membership]:
    """Everyone with an attempt, and every learner with an account or on a roster."""
    attempts = Attempt.objects.filter(learner=OuterRef("pk")).exclude(state__in=Attempt.PRIVATE)
    enrolled = Q(~Q(user=None) | Q(is_on_roster=True), role=Role.LEARNER, is_removed=False)
    attempted = Exists(attempts.filter(assessment=only) if only else attempts)
    return course.members.filter(enrolled | attempted).select_related("user").order_by(Lower("name"), "pk")


def entries(people: Sequence[Membership], assessments: Sequence[Assessment]) -> list[tuple[Membership, list[Entry]]]:
    attempts = defaultdict(list)
    graded = Attempt.objects.filter(learner__in=people).exclude(state=Attempt.State.PRACTICE)
    for attempt in graded.select_related("release").defer("release__mark_ids"):
        attempts[attempt.learner_id, attempt.assessment_id].append(attempt)
    return [
        (person, [_entry(Standing(assessment, attempts[person.pk, assessment.pk])) for assessment in assessments])
        for person in people
    ]


def _all_entries(
    people: QuerySet[Membership], assessments: Sequence[Assessment]
) -> Iterator[tuple[Membership, list[Entry]]]:
    rest = people.iterator(BATCH)
    while batch := list(islice(rest, BATCH)):
        yield from entries(batch, assessments)


def _entry(standing: Standing) -> Entry:
    submitted = standing.submitted
    return Entry(standing.best or (submitted[-1] if submitted else None), len(submitted), standing.draft is not None)


def export_rows(course: Course, only: Assessment | None = None) -> Iterator[list[Cell]]:
    """A total without a released mark is an empty cell. One assessment's export also has its areas."""
    assessments = [only] if only else list(course.graded_assessments)
    areas = _released_areas(only) if only else []
    columns = [f"{assessment.title}: {part}" for assessment in assessments for part in ("total", "result", "attempts")]
    yield ["Learner", "E-mail", *columns, *areas]
    for person, row in _all_entries(learners(course, only), assessments):
        cells: list[Cell] = [person.name, person.address]
        for entry in row:
            cells += [entry.release.total if entry.release else None, entry.outcome, entry.attempts]
        yield cells + [row[0].area_scores.get(area) for area in areas]


def _released_areas(assessment: Assessment) -> list[str]:
    """By the names that they were released under, which a later renaming doesn't change."""
    released = assessment.attempts.exclude(release=None).values_list("release__areas", flat=True)
    return list(dict.fromkeys(name for areas in released.iterator(BATCH) for name, _ in areas or []))
