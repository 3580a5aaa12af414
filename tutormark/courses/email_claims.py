"""Returning an e-mail address to its owner. A class link lets anyone create an account under any address."""

from django.core import signing
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from tutormark.accounts import mail
from tutormark.accounts.models import User
from tutormark.courses.models import Course, Invitation, Membership
from tutormark.courses.refusal import Refused

SALT = "email-claim"


def find_unconfirmed_account(email: str) -> User | None:
    """Return the account that signs in with `email`, unless a course has confirmed that address."""
    confirmed = Membership.objects.filter(user=OuterRef("pk"), email=email)
    return User.objects.filter(~Exists(confirmed), username=email, is_superuser=False).first()


def release_email(email: str) -> None:
    """Free `email` for its proven owner, in the caller's transaction. Raise `Refused` if it is confirmed.

    The account that had it keeps its work and its sessions, from which it can be given its right address.
    """
    if account := find_unconfirmed_account(email):
        User.objects.filter(pk=account.pk).update(username=f"released-{get_random_string(24).lower()}", email="")
    if User.objects.filter(username=email).exists():
        raise Refused(_("This address already has an account."))


def is_in_other_course(account: User, course: Course) -> bool:
    """Return whether claiming the address of `account` needs an e-mailed proof.

    An invitation to `course` is not enough then, since its tutors can copy the link.
    """
    return account.memberships.exclude(course=course).exists()


def send_claim_link(invitation: Invitation, account: User) -> None:
    """E-mail the link of `invitation` to the address of `account`, with a proof that no page shows."""
    proof = signing.dumps(account.email, salt=f"{SALT}:{invitation.token}")
    link = mail.absolute(reverse("join", args=[invitation.token], query={"proof": proof}))
    mail.post_throttled(mail.letter(account.email, "claim_address", invitation=invitation, link=link), account.pk)


def read_proof(invitation: Invitation, proof: str) -> str:
    """Return the address to which `send_claim_link` sent `proof`, or an empty string if it is invalid."""
    try:
        return signing.loads(proof, salt=f"{SALT}:{invitation.token}")
    except signing.BadSignature:
        return ""
