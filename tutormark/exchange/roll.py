"""Who has a row in an assessment's file of grades for an LMS. One unknown person fails a whole import into Moodle."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext as _

from tutormark.courses.models import Assessment, Attempt, Membership, Role
from tutormark.courses.reports import gradebook
from tutormark.text import fold_text


class Roll:
    """To a paginator it is the names of those left out, with the reasons. It never loads the whole class for that."""

    def __init__(self, assessment: Assessment, known_by: Sequence[str], unidentified: str) -> None:
        self.unidentified = unidentified
        self.submitted = assessment.attempts.exclude(state__in=Attempt.PRIVATE)
        self.learners = gradebook.learners(assessment.course, assessment)
        self.released = self.submitted.exclude(release=None)
        has_grade = Exists(self.released.filter(learner=OuterRef("pk")))
        is_named = ~Q(**dict.fromkeys(known_by, ""))
        self.is_fit = Q(is_named, has_grade, role=Role.LEARNER, is_removed=False, is_anonymous=False)
        fit = assessment.course.members.filter(self.is_fit)
        identifiers = _identifiers(fit, known_by)
        uses = Counter(identifiers.values())
        if "name" in known_by and (name_only := fit.filter(**dict.fromkeys(set(known_by) - {"name"}, ""))).exists():
            # The LMS gives the grade to the first student with that name, who may be any other learner of the course.
            others = assessment.course.members.filter(role=Role.LEARNER).exclude(pk__in=name_only)
            names = {identifiers[pk] for pk in name_only.values_list("pk", flat=True) if pk in identifiers}
            uses.update(names.intersection(map(fold_text, others.values_list("name", flat=True))))
        self.alike = [pk for pk, identifier in identifiers.items() if uses[identifier] > 1]
        self.given = len(identifiers) - len(self.alike)
        self.unfit = self.learners.count() - len(identifiers)

    def included(self, fields: Sequence[str]) -> list[tuple]:
        """The id and these fields of each learner who has a row."""
        alike = set(self.alike)
        return [row for row in self.learners.filter(self.is_fit).values_list("pk", *fields) if row[0] not in alike]

    def __len__(self) -> int:
        return self.unfit + len(self.alike)

    def __getitem__(self, rows: slice) -> list[tuple[str, str]]:
        """Those who can't be told apart come last."""
        start, stop = rows.start, rows.stop
        unfit = list(self.learners.exclude(self.is_fit)[start : min(stop, self.unfit)]) if start < self.unfit else []
        alike = self.alike[max(start - self.unfit, 0) : max(stop - self.unfit, 0)]
        names = self.learners.filter(pk__in=alike).values_list("name", flat=True)
        return self._with_reasons(unfit) + [(name, _("Can't be told from another learner")) for name in names]

    def _with_reasons(self, learners: list[Membership]) -> list[tuple[str, str]]:
        # Asked to sort them, SQLite reads all the assessment's attempts.
        own = self.submitted.filter(learner__in=learners).order_by()
        attempts = sorted(own.values_list("pk", "learner", "state", "release"))
        latest = {learner: state for pk, learner, state, release in attempts}
        graded = {learner for pk, learner, state, release in attempts if release}
        outcomes = {state: str(label) for state, label in Attempt.State.choices} | {"": _("No attempt")}
        return [
            (each.name, self._why_not(each) if each.pk in graded else outcomes[latest.get(each.pk, "")])
            for each in learners
        ]

    def _why_not(self, learner: Membership) -> str:
        if learner.is_anonymous:
            return _("Names nobody")
        if learner.is_removed or learner.role != Role.LEARNER:
            return _("Not a learner in the course")
        return self.unidentified


def _identifiers(learners: QuerySet[Membership], known_by: Sequence[str]) -> dict[int, str]:
    """By the learner's id. A name is the last resort, and is matched in any case."""
    ids = [field for field in known_by if field != "name"]
    has_none = Q(**dict.fromkeys(ids, ""))
    first = Coalesce(
        *(NullIf(field, Value(""), output_field=TextField()) for field in ids), Value(""), output_field=TextField()
    )
    found = dict(learners.exclude(has_none).values_list("pk", first))
    if "name" in known_by:
        found |= {pk: fold_text(name) for pk, name in learners.filter(has_none).values_list("pk", "name")}
    return found
