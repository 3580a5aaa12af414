"""Finding members by address or id. A name never finds one: `learner_resolution` asks the tutor about names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from tutormark.courses import bulk
from tutormark.courses.models import Course, LearnerAlias, Membership, Role
from tutormark.courses.person import IDENTIFIERS, PERSON_FIELDS, Person, make_match_key, split_name
from tutormark.courses.refusal import Refused
from tutormark.text import clean_text

BATCH_SIZE = 1000
MAX_QUERY_WORDS = 5
# These are stored as their own match keys, so the database can look them up by index.
INDEXED_FIELDS = {"email", "external_id"}


class Directory:
    """The members of a course who have the identifiers of `people`, and the new members added to it."""

    def __init__(self, course: Course, people: Sequence[Person]) -> None:
        self.course = course
        self.new: list[Membership] = []
        # One instance for each stored member, by primary key.
        self._members: dict[int, Membership] = {}
        self._index: dict[tuple[str, str], list[Membership]] = defaultdict(list)
        # By field, the stored members that gained a value for it.
        self._completed: dict[str, list[Membership]] = defaultdict(list)
        for field in IDENTIFIERS:
            if keys := {make_match_key(field, value) for person in people if (value := getattr(person, field))}:
                for key, member in self.load_members(find_member_ids(course, field, keys)):
                    self._index[field, key].append(member)

    def load_members(self, matches: Sequence[tuple[str, int]]) -> list[tuple[str, Membership]]:
        """Replace the primary key in each (match key, primary key) with this directory's instance of the member."""
        missing_ids = sorted({pk for _key, pk in matches} - self._members.keys())
        for start in range(0, len(missing_ids), BATCH_SIZE):
            self._members |= Membership.objects.select_related("user").in_bulk(missing_ids[start : start + BATCH_SIZE])
        return [(key, self._members[pk]) for key, pk in matches if pk in self._members]

    def find_matches(self, person: Person) -> list[Membership]:
        """Return the members that have the first matching identifier of `person`. More than one is ambiguous."""
        for field in IDENTIFIERS:
            if value := getattr(person, field):
                members = self._index.get((field, make_match_key(field, value)), [])
                if matches := [member for member in members if _is_match(member, person, field)]:
                    return matches
        return []

    def find_or_add(self, person: Person) -> Membership:
        """Return the member that `person` identifies, or an unsaved new one. Raise `Refused` if several match."""
        matches = self.find_matches(person)
        if len(matches) > 1:
            raise Refused(
                _("Several learners have the address %(email)s. Give this one's id.") % {"email": person.email}
            )
        return self.complete(matches[0], person) if matches else self.add(person)

    def add(self, person: Person) -> Membership:
        member = self._add(Membership(**vars(person)))
        self._add_to_index(member, IDENTIFIERS)
        return member

    def anonymous(self, label: str) -> Membership:
        return self._add(Membership(name=label, is_anonymous=True))

    def complete(self, member: Membership, person: Person) -> Membership:
        """Give `member` each identifier of `person` that it lacks and that no other member has."""
        for field in IDENTIFIERS:
            value = getattr(person, field)
            # Someone with an account confirms their own address.
            if not value or getattr(member, field) or (field == "email" and member.user_id):
                continue
            if not self._index.get((field, make_match_key(field, value))):
                setattr(member, field, value)
                self._add_to_index(member, [field])
                self._completed[field].append(member)
        return member

    def keep_only(self, needed: Iterable[Membership]) -> None:
        """Forget the other new members."""
        self.new = list({id(member): member for member in needed if member.pk is None}.values())

    def save(self) -> None:
        for field, members in self._completed.items():
            bulk.update(Membership, [field], [(getattr(member, field), member.pk) for member in members if member.pk])
        self._completed.clear()
        Membership.objects.bulk_create(self.new)

    def _add(self, member: Membership) -> Membership:
        member.course_id, member.role = self.course.pk, Role.LEARNER
        self.new.append(member)
        return member

    def _add_to_index(self, member: Membership, fields: Sequence[str]) -> None:
        for field in fields:
            if value := getattr(member, field):
                self._index[field, make_match_key(field, value)].append(member)


def find_learners(course: Course, *, email: str = "", external_id: str = "") -> list[Membership]:
    """Return the learners, removed ones included, that `external_id` or else `email` identifies."""
    person = Person("", make_match_key("email", email), external_id=make_match_key("external_id", external_id))
    return [member for member in Directory(course, [person]).find_matches(person) if member.role == Role.LEARNER]


def find_member_ids(
    course: Course, field: str, keys: Collection[str], *, is_identifying: bool = True
) -> list[tuple[str, int]]:
    """Return (match key, primary key) for each named member whose `field`, or an alias of it, has a key in `keys`.

    `is_identifying` selects the values that identify a member, or else those that only suggest one: names, and
    corrected identifiers.
    """
    members = course.members.filter(is_anonymous=False).exclude(**{field: ""})
    aliases = LearnerAlias.objects.filter(member__course=course, field=field, is_identifying=is_identifying)
    if is_identifying == (field == "name"):
        members = members.none()
    if field in INDEXED_FIELDS and len(keys) <= BATCH_SIZE:
        members, aliases = members.filter(**{f"{field}__in": keys}), aliases.filter(value__in=keys)
    rows = [*members.values_list(field, "pk"), *aliases.values_list("value", "member")]
    return sorted({(key, pk) for value, pk in rows if (key := make_match_key(field, value)) in keys})


def find_namesakes(member: Membership) -> list[int]:
    """Return the primary keys of the first BATCH_SIZE members who have, or had, the name of `member`."""
    matches = find_member_ids(member.course, "name", {make_match_key("name", member.name)}, is_identifying=False)
    return [pk for _key, pk in matches[:BATCH_SIZE]]


def search_members(members: QuerySet[Membership], query: str) -> QuerySet[Membership]:
    """Filter `members` to those with every word of `query` in their name, address or ids."""
    for word in clean_text(query.replace("\0", "")).split()[:MAX_QUERY_WORDS]:
        conditions = (Q(**{f"{field}__icontains": word[:100]}) for field in [*PERSON_FIELDS, "user__email"])
        members = members.filter(Q(*conditions, _connector=Q.OR))
    return members


def describe_person(person: Person | Membership) -> str:
    """Return the name of `person`, followed by their address and ids."""
    return " · ".join(dict.fromkeys(filter(None, (getattr(person, field) for field in PERSON_FIELDS))))


def has_conflict(first: Membership | Person, second: Membership | Person, fields: Sequence[str] = IDENTIFIERS) -> bool:
    """Return whether both have a value for one of `fields`, and the values differ."""
    pairs = ((field, getattr(first, field), getattr(second, field)) for field in fields)
    return any(
        one and other and make_match_key(field, one) != make_match_key(field, other) for field, one, other in pairs
    )


def _is_match(member: Membership, person: Person, field: str) -> bool:
    """Return whether `member`, which has the `field` of `person`, agrees in the identifiers of higher precedence."""
    if has_conflict(member, person, IDENTIFIERS[: IDENTIFIERS.index(field)]):
        return False
    if field != "student_id":
        return True
    # A tutor's own numbering may differ from file to file, so the names must agree too.
    names = [set(split_name(one.name)) for one in (member, person) if one.name not in (one.student_id, one.email)]
    return len(names) < 2 or names[0] <= names[1] or names[1] <= names[0]
