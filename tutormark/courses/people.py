"""Inviting people to a course, letting them in, and removing them."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tutormark.accounts import mail
from tutormark.accounts.models import User
from tutormark.courses import learner_editing, locking
from tutormark.courses.models import Course, Invitation, Membership, Role
from tutormark.courses.models.courses import invitation_expiry
from tutormark.courses.person import Person
from tutormark.courses.refusal import Refused

MOST_JOINING_A_DAY = 2000


def appoint_first_tutor(course: Course, user: User) -> Membership:
    return course.members.create(user=user, role=Role.TUTOR, name=str(user), email=user.email)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


@transaction.atomic
def create_link(course: Course, role: str) -> None:
    """Create an invitation for whoever has its link. If the course has a class link, renew that one instead."""
    locking.lock_course(course.pk)
    class_links = open_invitations().filter(course=course, role=Role.LEARNER, email="")
    if role != Role.LEARNER or not class_links.update(expires_at=invitation_expiry()):
        course.invitations.create(role=role)


@transaction.atomic
def invite(course: Course, people: Sequence[Person], role: str) -> list[Invitation]:
    """E-mail a link to each person who doesn't have this role yet. It replaces any that they were sent before."""
    members = course.members.filter(Q(role=role) | Q(role=Role.TUTOR), is_removed=False, user__isnull=False)
    known = set(members.values_list("email", flat=True))
    invitations = [
        Invitation(course=course, role=role, name=person.name, email=person.email)
        for person in people
        if person.email not in known
    ]
    course.invitations.filter(email__in=[invitation.email for invitation in invitations]).delete()
    _send(invitations)
    return invitations


@transaction.atomic
def accept(invitation: Invitation, user: User, *, is_email_proven: bool = False) -> Membership:
    """Add `user` to the course. `is_email_proven` confirms their address even if `invitation` names none."""
    course = invitation.course
    locking.lock_course(course.pk)
    if invitation.email not in ("", user.email):
        message = _("This invitation is for %(address)s. Sign out, and open the link again.")
        raise Refused(message % {"address": invitation.email})
    member = course.members.filter(user=user).first()
    if member and invitation.is_class_link:
        if member.is_removed:
            raise Refused(_("You were removed from this course. Ask a tutor for an invitation of your own."))
        return member
    if invitation.is_class_link:
        _check_room(course)
    if member and member.is_tutor and not member.is_removed and not invitation.email:
        # A tutor who tries a link before passing it on must not use it up.
        return member
    if not invitation.is_class_link and not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Refused(_("This invitation has just been used."))

    member = member or Membership(course=course, user=user, name=str(user))
    if member.is_removed or not member.is_tutor:
        member.role = invitation.role
    member.is_removed = False
    is_confirmed = is_email_proven or bool(invitation.email)
    member.email = user.email if is_confirmed else member.email
    member.save()
    if is_confirmed:
        course.invitations.filter(email=user.email, role=member.role).delete()
        learner_editing.absorb_placeholders(member)
    elif member.role == Role.LEARNER and user.email:
        _ask_to_confirm_address(member, user)
    return member


def _check_room(course: Course) -> None:
    """A class link that has got out must not make accounts, and send e-mail, without end."""
    joined = course.members.filter(user__isnull=False, joined_at__gt=timezone.now() - timedelta(days=1))
    if joined.count() >= MOST_JOINING_A_DAY:
        raise Refused(_("Too many people have joined this course today. Try tomorrow, or ask for your own invitation."))


def _ask_to_confirm_address(member: Membership, user: User) -> None:
    """Anyone can type any address under a class link, so it brings no uploaded results until it is confirmed."""
    invitation = open_invitations().filter(course=member.course, email=user.email).first()
    invitation = invitation or member.course.invitations.create(role=member.role, name=member.name, email=user.email)
    mail.post([mail.letter(user.email, "confirm_address", invitation=invitation, member=member)])


@transaction.atomic
def remove(member: Membership) -> None:
    """Ends their access. Their answers and marks stay."""
    locking.lock_course(member.course_id)
    if not member.course.tutors.exclude(pk=member.pk).exists():
        raise Refused(_("A course needs a tutor. Invite another before you remove this one."))
    member.is_removed = True
    member.save(update_fields=["is_removed"])
    if member.address:
        member.course.invitations.filter(email=member.address).delete()
    if member.is_tutor and member.user_id:
        _replace_invitations(member.course)


def _replace_invitations(course: Course) -> None:
    """A tutor has seen every link, and could come back by one. Learners who were e-mailed get a new one."""
    waiting = open_invitations().filter(course=course, role=Role.LEARNER).exclude(email="")
    renewed = [Invitation(course=course, role=each.role, name=each.name, email=each.email) for each in waiting]
    course.invitations.all().delete()
    _send(renewed)


def _send(invitations: Sequence[Invitation]) -> None:
    Invitation.objects.bulk_create(invitations)
    mail.post([mail.letter(invitation.email, "invitation", invitation=invitation) for invitation in invitations])
