"""Correcting, merging and splitting learners. No operation changes an answer, a mark or a release."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from tutormark.courses import locking
from tutormark.courses.directory import find_member_ids, has_conflict
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Attempt, Course, LearnerAlias, Membership, Role
from tutormark.courses.person import IDENTIFIERS, PERSON_FIELDS, Person, make_match_key
from tutormark.courses.refusal import Refused

# A tutor's own numbering may repeat from file to file, so `student_id` need not be unique.
UNIQUE_FIELDS = ["external_id", "email", "canvas_id"]

# Sent inside the transaction, with `member_ids`: the learners who gained or lost attempts.
attempts_moved = Signal()


def get_submitted_attempts(member: Membership) -> QuerySet[Attempt]:
    return member.attempts.exclude(state__in=Attempt.PRIVATE).select_related("assessment", "release")


def lock_learners(course: Course, members: Sequence[Membership]) -> None:
    """Lock and reload `members`, and lock their assessments. Raise `Refused` if one is no longer a learner."""
    member_ids = {member.pk for member in members}
    locking.lock_course(course.pk)
    locking.lock_for(Attempt.objects.filter(learner__in=member_ids))
    learners = course.members.filter(pk__in=member_ids, role=Role.LEARNER).order_by("pk")
    if len(learners.select_for_update()) < len(member_ids):
        raise Refused(_("That learner has just been merged, erased or given another role."))
    for member in members:
        member.refresh_from_db()


def check_identifiers_free(course: Course, person: Person, owner: Membership) -> None:
    """Raise `Refused` if a member other than `owner` has an identifier of `person` that `owner` does not have."""
    for field in UNIQUE_FIELDS:
        value = getattr(person, field)
        if not value or value == getattr(owner, field):
            continue
        member_ids = {pk for _key, pk in find_member_ids(course, field, {make_match_key(field, value)})}
        if other := course.members.filter(pk__in=member_ids - {owner.pk}).first():
            message = _("%(name)s already has “%(value)s”. If they are one person, merge them instead.")
            raise Refused(message % {"name": other, "value": value})


@transaction.atomic
def correct_learner(member: Membership, person: Person, removed_alias_ids: Collection[int] = ()) -> None:
    """Give `member` the details of `person`. A new address revokes the links and invitations sent to the old one."""
    lock_learners(member.course, [member])
    check_identifiers_free(member.course, person, member)
    if person.email != member.email:
        if member.user_id:
            raise Refused(_("Someone with an account confirms their own address."))
        if member.email:
            _revoke_result_links(member.attempts.all())
            member.course.invitations.filter(email=member.email, role=Role.LEARNER).delete()
    member.aliases.filter(pk__in=removed_alias_ids).delete()
    previous_values = [(field, getattr(member, field), False) for field in PERSON_FIELDS]
    for field in PERSON_FIELDS:
        setattr(member, field, getattr(person, field))
    member.is_anonymous = False
    member.save(update_fields=[*PERSON_FIELDS, "is_anonymous"])
    _add_aliases(member, previous_values)


def order_for_merge(first: Membership, second: Membership) -> tuple[Membership, Membership]:
    """Return (kept, absorbed). `first` is kept, unless only `second` has an account or a name.

    Raise `Refused` if they cannot be merged.
    """
    if first == second:
        raise Refused(_("Choose another learner to merge with."))
    if first.user_id and second.user_id:
        raise Refused(
            _("Both have an account. Split the attempts off one of them, and merge that new learner with the other.")
        )
    drafts = Attempt.objects.filter(state=Attempt.State.DRAFT)
    if drafts.filter(learner=first, assessment__in=drafts.filter(learner=second).values("assessment")).exists():
        raise Refused(_("Both have an attempt under way in the same assessment. Merge them once one is submitted."))
    is_second_kept = second.user_id or (first.is_anonymous and not second.is_anonymous)
    return (second, first) if is_second_kept else (first, second)


def get_merged_details(kept: Membership, absorbed: Membership) -> Person:
    """Return the details of `kept`, completed from `absorbed`. Someone with an account confirms their own address."""
    values = {field: getattr(kept, field) or getattr(absorbed, field) for field in PERSON_FIELDS}
    return Person(**values | ({"email": kept.email} if kept.user_id else {}))


@transaction.atomic
def merge_learners(first: Membership, second: Membership) -> Membership:
    """Move everything of one learner to the other, delete the empty one, and return the one that is kept."""
    lock_learners(first.course, [first, second])
    kept, absorbed = order_for_merge(first, second)
    _absorb(kept, absorbed)
    return kept


@transaction.atomic
def absorb_placeholders(member: Membership) -> None:
    """Merge into `member`, who has just confirmed `member.email`, the learners without an account at that address.

    Learners with different API ids are different people who share an address, and are left for a tutor to merge.
    """
    matches = find_member_ids(member.course, "email", {member.email})
    placeholders = list(member.course.members.filter(user=None, pk__in=[pk for _key, pk in matches]).order_by("pk"))
    everyone = [member, *placeholders]
    if not any(has_conflict(one, other, ["external_id"]) for one in everyone for other in everyone):
        for placeholder in placeholders:
            _absorb(member, placeholder)


def get_remaining_details(source: Membership, person: Person) -> Person:
    """Return the details that `source` keeps if `person` is split off. Raise `Refused` if that is not possible."""
    check_identifiers_free(source.course, person, source)
    if source.user_id and _has_value(person, "email", source.email):
        raise Refused(_("That address belongs to the account of %(name)s.") % {"name": source})
    values = {field: getattr(source, field) for field in IDENTIFIERS}
    return Person(
        source.name, **{field: "" if _has_value(person, field, value) else value for field, value in values.items()}
    )


@transaction.atomic
def split_learner(
    source: Membership, person: Person, attempt_ids: Collection[int], record_ids: Mapping[str, list[int]]
) -> Membership:
    """Create a learner from `person`, and move to them `attempt_ids` and `record_ids`, which is keyed by kind.

    An identifier of `person` that `source` had moves too. Links to the moved results are revoked.
    """
    course = source.course
    lock_learners(course, [source])
    attempts = source.attempts.exclude(state__in=Attempt.PRIVATE).filter(pk__in=attempt_ids)
    if attempts.count() < len(set(attempt_ids)):
        raise Refused(_("One of those attempts is no longer this learner's."))
    _release_identifiers(source, person)
    # The split may undo a merge, and erasing `source` must then not erase the other person from a restored backup.
    source.absorbed_memberships.all().delete()
    target = course.members.create(role=Role.LEARNER, is_on_roster=not attempt_ids, **vars(person))
    # The name under which the attempts were imported, so that importing the file again recognises them.
    _add_aliases(target, [("name", source.name, False)])
    _revoke_result_links(attempts)
    attempts.update(learner=target)
    for kind in KINDS.values():
        kind.move_learner_records(source, target, attempt_ids, record_ids.get(kind.key, []))
    attempts_moved.send(Membership, member_ids=[source.pk, target.pk])
    return target


def _absorb(kept: Membership, absorbed: Membership) -> None:
    absorbed.attempts.update(learner=kept)
    for kind in KINDS.values():
        kind.take_over([absorbed], kept)
    for field, value in vars(get_merged_details(kept, absorbed)).items():
        setattr(kept, field, value)
    kept.is_on_roster |= absorbed.is_on_roster
    # A merge never restores an account's access.
    kept.is_removed &= bool(kept.user_id) or absorbed.is_removed
    kept.save(update_fields=[*PERSON_FIELDS, "is_on_roster", "is_removed"])
    values = [
        (field, getattr(absorbed, field), field != "name") for field in PERSON_FIELDS if not absorbed.is_anonymous
    ]
    _add_aliases(kept, [*values, *absorbed.aliases.values_list("field", "value", "is_identifying")])
    absorbed.absorbed_memberships.update(member=kept)
    kept.absorbed_memberships.create(former_id=absorbed.pk, joined_at=absorbed.joined_at)
    absorbed.delete()
    attempts_moved.send(Membership, member_ids=[kept.pk])


def _release_identifiers(source: Membership, person: Person) -> None:
    """Remove from `source` each identifier, or alias of one, that `person` has."""
    remaining = get_remaining_details(source, person)
    if remaining.email != source.email:
        # The links to the attempts that stay were sent to an address that is now someone else's.
        _revoke_result_links(source.attempts.all())
    for field in IDENTIFIERS:
        setattr(source, field, getattr(remaining, field))
    source.save(update_fields=IDENTIFIERS)
    aliases = source.aliases.exclude(field="name")
    aliases.filter(pk__in=[alias.pk for alias in aliases if _has_value(person, alias.field, alias.value)]).delete()


def _has_value(person: Person, field: str, value: str) -> bool:
    return bool(value) and make_match_key(field, getattr(person, field)) == make_match_key(field, value)


def _add_aliases(member: Membership, values: Iterable[tuple[str, str, bool]]) -> None:
    """Store each (field, value, is_identifying) that is not empty, and that `member` does not have yet."""
    current_keys = {(field, make_match_key(field, getattr(member, field))) for field in PERSON_FIELDS}
    aliases = {(alias.field, make_match_key(alias.field, alias.value)): alias for alias in member.aliases.all()}
    member.aliases.filter(pk__in=[alias.pk for key, alias in aliases.items() if key in current_keys]).delete()
    for field, value, is_identifying in values:
        key = (field, make_match_key(field, value))
        if value and key not in current_keys and key not in aliases:
            aliases[key] = LearnerAlias.objects.create(
                member=member, field=field, value=value, is_identifying=is_identifying
            )


def _revoke_result_links(attempts: QuerySet[Attempt]) -> None:
    attempts.update(link_version=F("link_version") + 1)
