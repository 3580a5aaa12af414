"""Where a learner's details lie with no foreign key to them: e-mail, webhooks' messages and uploaded files."""

import email
import email.policy
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db.models import QuerySet

from tutormark.accounts.mail import format_reference
from tutormark.accounts.models import Letter, User
from tutormark.accounts.tasks import REFERENCES_HEADER
from tutormark.courses.models import (
    AbsorbedMembership,
    Attempt,
    Course,
    Invitation,
    LearnerAlias,
    Membership,
    PendingUpload,
    Role,
)
from tutormark.webhooks.models import Delivery

# What Django writes after each e-mail that it saves in a file.
END_OF_LETTER = b"\n" + b"-" * 79 + b"\n"


def addresses_of(members: Sequence[Membership]) -> set[str]:
    current = [each for member in members for each in (member.email, member.user and member.user.email)]
    aliases = LearnerAlias.objects.filter(member__in=members, field="email", is_identifying=True)
    return {each.lower() for each in [*current, *aliases.values_list("value", flat=True)] if each}


def _get_member_ids(members: Sequence[Membership]) -> set[int]:
    """Return the ids of `members`, and of the memberships that were merged into them."""
    former_ids = AbsorbedMembership.objects.filter(member__in=members).values_list("former_id", flat=True)
    return {*former_ids, *(member.pk for member in members)}


class Correspondence:
    """A course's e-mail to these learners, or to its tutors about them, and all e-mail to those who have gone."""

    def __init__(self, course: Course, learners: Sequence[Membership]) -> None:
        self.title = course.title
        self.course_reference = format_reference(Course, course.pk)
        self.member_references = {format_reference(Membership, pk) for pk in _get_member_ids(learners)}
        self.user_ids = {learner.user_id for learner in learners if learner.user_id}
        self.own = addresses_of(learners)
        # An unconfirmed address may be a classmate's.
        self.confirmed_emails = {learner.email for learner in learners if learner.email}
        self.tutors = addresses_of(list(course.members.filter(role=Role.TUTOR).select_related("user")))
        # Tutors are written to only about what someone has done with an account.
        self.names = {learner.name for learner in learners if learner.user}
        other_members = course.members.exclude(user=None).exclude(user__in=self.user_ids)
        self.other_names = set(other_members.values_list("name", flat=True))
        self.gone: set[str] = set()
        self.deleted_user_references: set[str] = set()

    def note_who_has_gone(self) -> None:
        """After the erasure: the addresses and the accounts that the site no longer knows."""
        holders = [User.objects, Membership.objects, Invitation.objects]
        known = [each.filter(email__in=self.own).values_list("email", flat=True) for each in holders]
        self.gone = self.own.difference(*known)
        deleted_ids = self.user_ids.difference(User.objects.filter(pk__in=self.user_ids).values_list("pk", flat=True))
        self.deleted_user_references = {format_reference(User, pk) for pk in deleted_ids}

    def includes(self, to: str, references: Collection[str], text: str) -> bool:
        to = to.lower()
        if to in self.gone or self.deleted_user_references.intersection(references):
            return True
        if not references:
            return self._matches_text(to, text)
        is_theirs = to in self.confirmed_emails or bool(self.member_references.intersection(references))
        return is_theirs and self.course_reference in references

    def _matches_text(self, to: str, text: str) -> bool:
        """Match e-mail that version 0.1.0 stored, which has no references.

        Its only e-mail to a tutor about a learner starts with the learner's name, so the longest such name decides.
        """
        if self.title not in text:
            return False
        if to in self.own:
            return True
        own_length = max((len(name) for name in self.names if text.startswith(name)), default=0)
        other_length = max((len(name) for name in self.other_names if text.startswith(name)), default=0)
        return to in self.tutors and own_length > other_length

    def unsent(self) -> QuerySet[Letter]:
        rows = Letter.objects.values_list("pk", "to", "references", "subject", "body").iterator()
        return Letter.objects.filter(
            pk__in=[pk for pk, to, references, *parts in rows if self.includes(to, references, "\n".join(parts))]
        )

    def delete_saved(self) -> None:
        """A site with no mail server saves its e-mail in files, several to a file."""
        for path in Path(settings.EMAIL_FILE_PATH).glob("*.log") if settings.MAIL_GOES_TO_FILES else []:
            letters = path.read_bytes().split(END_OF_LETTER)
            kept = [each for each in letters if not self._includes_saved(each)]
            if len(kept) < len(letters):
                path.write_bytes(END_OF_LETTER.join(kept))

    def _includes_saved(self, saved: bytes) -> bool:
        letter = email.message_from_bytes(saved, policy=email.policy.default)
        if not letter["To"]:
            return False
        references = letter.get(REFERENCES_HEADER, "").split()
        return self.includes(letter["To"], references, f"{letter['Subject']}\n{letter.get_content()}")


def invitations(course: Course, learners: Sequence[Membership]) -> QuerySet[Invitation]:
    return course.invitations.filter(email__in=addresses_of(learners))


def deliveries(course: Course, learners: Sequence[Membership]) -> QuerySet[Delivery]:
    """By address and by attempt too, since an attempt can have had another learner when its message was made."""
    ids, addresses = _get_member_ids(learners), {learner.email for learner in learners if learner.email}
    attempt_ids = set(Attempt.objects.filter(learner__in=learners).values_list("pk", flat=True))

    def is_included(data: dict[str, Any]) -> bool:
        if not (who := data.get("learner")):
            return False
        # `data` is a result, which names its attempt, or else the attempt itself.
        return who["id"] in ids or who["email"] in addresses or data.get("attempt", data["id"]) in attempt_ids

    rows = Delivery.objects.filter(webhook__course=course).values_list("pk", "body").iterator()
    return Delivery.objects.filter(pk__in=[pk for pk, body in rows if is_included(json.loads(body)["data"])])


def uploads() -> list[QuerySet[Any]]:
    """Each kind of file that is kept until its rows are stored. Nobody can be cut out of one."""
    return [model._base_manager.all() for model in apps.get_models() if issubclass(model, PendingUpload)]
