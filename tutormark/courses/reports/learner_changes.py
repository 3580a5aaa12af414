"""What a correction, a merge or a split of learners would do, for its preview."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from django.utils.translation import gettext as _

from tutormark.courses.directory import describe_person
from tutormark.courses.learner_editing import get_merged_details, get_submitted_attempts
from tutormark.courses.models import Attempt, Membership
from tutormark.courses.person import PERSON_FIELDS, Person


@dataclass(frozen=True)
class LearnerAfterChange:
    person: Person
    attempts: Sequence[Attempt]
    # The member's account, if they have one.
    account: Membership | None = None
    record_labels: Sequence[str] = ()

    @property
    def description(self) -> str:
        return describe_person(self.person)

    @property
    def rows(self) -> list[tuple[Attempt, bool]]:
        """Each attempt, and whether a better released attempt at the same assessment counts in its place."""
        totals: dict[int, list[Decimal]] = defaultdict(list)
        for attempt in self.attempts:
            totals[attempt.assessment_id] += [attempt.release.total] if attempt.release else []
        return [
            (attempt, attempt.release is not None and attempt.release.total < max(totals[attempt.assessment_id]))
            for attempt in self.attempts
        ]

    @property
    def audience(self) -> str:
        """A sentence that says who can read the released results."""
        if self.account and self.account.is_removed:
            return _("They were removed from the course, and can't see these results.")
        if self.account and not self.account.email:
            message = _("The account %(email)s will see these results. That address is not confirmed.")
            return message % {"email": self.account.address}
        if self.person.email:
            return _("%(email)s will have access to these results.") % {"email": self.person.email}
        return _("They have no address, so only a link that you copy shows them a result.")


@dataclass(frozen=True)
class ChangePreview:
    learners: Sequence[LearnerAfterChange]
    notes: Sequence[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        """A hash of what is shown. A confirmation that carries another digest is for an outdated preview."""
        shown = [
            (
                one.person,
                one.audience,
                one.record_labels,
                [(attempt.pk, attempt.release_id) for attempt in one.attempts],
            )
            for one in self.learners
        ]
        return hashlib.sha256(repr((shown, self.notes)).encode()).hexdigest()


def preview_correction(member: Membership, person: Person, removed_alias_ids: Iterable[int]) -> ChangePreview:
    notes = [
        _("“%(old)s” becomes “%(new)s”.") % {"old": old, "new": new}
        if new
        else _("“%(value)s” is removed.") % {"value": old}
        for name in PERSON_FIELDS
        if (old := getattr(member, name)) and old != (new := getattr(person, name))
    ]
    aliases = member.aliases.filter(pk__in=removed_alias_ids)
    notes += [_("“%(value)s” is removed.") % {"value": alias.value} for alias in aliases]
    if member.email and member.email != person.email:
        notes.append(
            _(
                "Links to results and invitations that were sent to %(email)s stop working. Nothing is sent again: "
                "copy a new link from the attempt's page."
            )
            % {"email": member.email}
        )
    return ChangePreview(
        [LearnerAfterChange(person, list(get_submitted_attempts(member)), _get_account(member))], notes
    )


def preview_merge(kept: Membership, absorbed: Membership) -> ChangePreview:
    person = get_merged_details(kept, absorbed)
    attempts = sorted([*get_submitted_attempts(kept), *get_submitted_attempts(absorbed)], key=lambda one: one.pk)
    notes = [
        _("“%(value)s” is kept as another way to recognise them in an import.") % {"value": value}
        for name in PERSON_FIELDS
        if (value := getattr(absorbed, name)) and value != getattr(person, name) and not absorbed.is_anonymous
    ]
    notes.append(_("Lab sessions and extra time move too. No mark changes."))
    return ChangePreview([LearnerAfterChange(person, attempts, _get_account(kept))], notes)


def preview_split(
    source: Membership, remaining: Person, person: Person, moved: Sequence[Attempt], record_labels: Sequence[str]
) -> ChangePreview:
    """`remaining` is the details that `source` keeps, and `person` those of the new learner."""
    kept_attempts = [attempt for attempt in get_submitted_attempts(source) if attempt not in moved]
    notes = [_("Links to the moved results stop working. Copy a new one from the attempt's page. No mark changes.")]
    learners = [
        LearnerAfterChange(remaining, kept_attempts, _get_account(source)),
        LearnerAfterChange(person, moved, record_labels=record_labels),
    ]
    return ChangePreview(learners, notes)


def _get_account(member: Membership) -> Membership | None:
    return member if member.user_id else None
