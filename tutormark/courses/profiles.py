"""Changing an account's name or e-mail address, with the copies that its memberships hold."""

from datetime import timedelta

from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.crypto import salted_hmac

from tutormark.accounts import mail
from tutormark.accounts.models import User
from tutormark.courses import email_claims, learner_editing, locking
from tutormark.courses.models import Invitation

SALT = "email-change"
TOKEN_MAX_AGE = timedelta(days=3)


@transaction.atomic
def change_name(user: User, name: str) -> None:
    """Rename `user`. A membership that a tutor has given another name keeps it."""
    _get_own_invitations(user).update(name=name)
    user.memberships.filter(name=str(user)).update(name=name)
    user.name = name
    user.save(update_fields=["name"])


def send_confirmation(user: User, email: str) -> bool:
    """E-mail the link that changes the address of `user` to `email`. Return False if the request is throttled."""
    link = mail.absolute(reverse("email-change", args=[create_token(user, email)]))
    return mail.post_throttled(mail.letter(email, "confirm_new_address", user=user, link=link), user.pk)


def create_token(user: User, email: str) -> str:
    return signing.dumps(email, salt=_get_salt(user))


def read_token(user: User, token: str) -> str | None:
    """Return the new address, or None if `token` is expired, used or another user's."""
    try:
        return signing.loads(token, salt=_get_salt(user), max_age=TOKEN_MAX_AGE)
    except signing.BadSignature:
        return None


def _get_salt(user: User) -> str:
    """Return a salt that changes with the address and the password of `user`."""
    return salted_hmac(SALT, f"{user.pk} {user.email} {user.get_session_auth_hash()}", algorithm="sha256").hexdigest()


@transaction.atomic
def change_email(user: User, email: str) -> None:
    """Give `user` the confirmed `email`. Raise `Refused` if another account has confirmed it."""
    for course_id in user.memberships.order_by("course").values_list("course", flat=True):
        locking.lock_course(course_id)
    old_email = user.email
    was_confirmed = bool(old_email) and not email_claims.find_unconfirmed_account(old_email)
    email_claims.release_email(email)
    # A mistyped address is someone else's, who must not keep a link into these courses.
    _get_own_invitations(user).delete()
    # The demo's accounts sign in with a word, not with their address.
    if not old_email or user.username == old_email:
        user.username = email
    user.email = email
    user.save(update_fields=["username", "email"])
    for member in user.memberships.filter(email__in=["", old_email]):
        member.email = email
        member.save(update_fields=["email"])
        if not member.is_removed:
            learner_editing.absorb_placeholders(member)
    if was_confirmed:
        mail.post([mail.letter(old_email, "address_changed", user=user)])


def _get_own_invitations(user: User) -> QuerySet[Invitation]:
    """Return the invitations that ask `user` to confirm their address."""
    courses = user.memberships.filter(email="").values("course")
    return Invitation.objects.filter(course__in=courses, email=user.email, name=str(user)).exclude(email="")
