"""What is held about a learner, as JSON. An export shows its reader nothing that the pages would hide from them."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from axes.models import AccessAttempt
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import BinaryField, Field, Model, Q, QuerySet
from django.utils import timezone, translation

from tutormark.accounts.models import ApiToken, User
from tutormark.courses import access
from tutormark.courses.kinds import KINDS, listed, marks_by_kind
from tutormark.courses.models import Attempt, ConflictingDraft, Mark, Membership, Regrade, Release, Reply, Response
from tutormark.courses.portable import Table
from tutormark.exchange.course_file.tables import tables as tables_for_tutors
from tutormark.lti.models import Identity, Seat
from tutormark.privacy import copies, holdings
from tutormark.privacy.models import Notice

Row = dict[str, Any]

SECRETS = {"password", "pinned_session_hash", "token", "secret", "webhook"}


def for_themselves(user: User) -> bytes:
    """Their own work, drafts too, and what has been released to them."""
    members = access.memberships_of(user)
    return _document([_account(user)], [_as_they_see_it(member) for member in members])


def for_tutor(learner: Membership) -> bytes:
    """All that their course holds, but for drafts."""
    return _document([], [_in_full(learner, tables_for_tutors())])


def for_operator(learners: Sequence[Membership]) -> bytes:
    accounts = [
        _account(user) | {"failed_sign_ins": _rows(AccessAttempt.objects.filter(username=user.username))}
        for user in dict.fromkeys(learner.user for learner in learners if learner.user)
    ]
    return _document(accounts, [_in_full(learner) for learner in learners])


def _document(accounts: list[Row], courses: list[Row]) -> bytes:
    document = {"exported_at": timezone.now(), "accounts": accounts, "courses": courses}
    return json.dumps(document, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()


def _account(user: User) -> Row:
    return _rows([user])[0] | {
        "api_tokens": _rows(ApiToken.objects.filter(secret__user=user)),
        "lms_identities": _rows(Identity.objects.filter(user=user)),
    }


def _as_they_see_it(member: Membership) -> Row:
    releases = Release.objects.filter(attempt__learner=member)
    released = [pk for ids in releases.values_list("mark_ids", flat=True) for pk in ids]
    shown = [
        Table(Membership),
        Table(Attempt, omitted=["state", "collected_by"]),
        Table(Response, omitted=["state", "mark", "held_by", "held_until"]),
        Table(ConflictingDraft),
        Table(Mark, omitted=["act", "by", "replaces", "override_reason", "details"], only=Q(pk__in=released)),
        Table(Release, omitted=["by"]),
        Table(Regrade),
        Table(Reply),
        Table(Seat),
        Table(Notice),
        *(table for kind in KINDS.values() for table in kind.shown_to_learner),
    ]
    rows = holdings.rows_of([member], shown)
    return _course(member, [(rows[table.model], table.omitted) for table in shown])


def _in_full(learner: Membership, narrowed: Sequence[Table] = ()) -> Row:
    course, rows = learner.course, holdings.rows_of([learner], narrowed)
    derived = [each for kind in KINDS.values() for each in kind.derived_from(rows[Response])]
    others = [copies.invitations(course, [learner]), copies.deliveries(course, [learner])]
    # A letter's body may hold a link that opens their account.
    unsent = (copies.Correspondence(course, [learner]).unsent(), ["body"])
    return _course(learner, [*((each, []) for each in [*rows.values(), *derived, *others]), unsent])


def _course(member: Membership, tables: Iterable[tuple[QuerySet, Sequence[str]]]) -> Row:
    written: Row = {"title": member.course.title, "address": member.address}
    # Like every file, it reads the same whoever downloads it.
    with translation.override(None):
        for selected, omitted in tables:
            if rows := _table(selected, omitted):
                written[selected.model._meta.label_lower] = rows
    return written


def _table(selected: QuerySet, omitted: Sequence[str]) -> list[Row]:
    links = [field.name for field in _fields(selected.model, omitted) if field.is_relation]
    found = list(selected.prefetch_related(*links).order_by("pk"))
    rows = _rows(found, omitted)
    if selected.model is Response:
        for row, (response, words, _) in zip(rows, listed(found), strict=True):
            row |= {"question_text": (response.paper_item or response.question).text, "in_words": words}
    elif selected.model is Mark and "details" not in omitted:
        marks = marks_by_kind(selected.select_related("response__question"))
        grounds = {pk: each for kind, own in marks for pk, each in kind.grounds(own).items()}
        for row in rows:
            row["in_words"] = grounds[row["id"]]
    return rows


def _fields(model: Model | type[Model], omitted: Sequence[str]) -> list[Field]:
    """Bytes are vectors that the engine makes of a text, and mean nothing to a reader."""
    fields = model._meta.concrete_fields
    return [each for each in fields if each.name not in {*SECRETS, *omitted} and not isinstance(each, BinaryField)]


def _rows(found: Iterable[Model], omitted: Sequence[str] = ()) -> list[Row]:
    return [{field.name: _value(each, field) for field in _fields(each, omitted)} for each in found]


def _value(row: Model, field: Field) -> object:
    value = getattr(row, field.name)
    return {"id": value.pk, "name": str(value)} if isinstance(value, Model) else value
