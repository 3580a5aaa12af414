"""The page that an invitation's link opens."""

from django.contrib import messages
from django.contrib.auth import authenticate
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from tutormark.accounts.forms import NewAccountForm
from tutormark.accounts.models import User
from tutormark.accounts.passwords import hashes_password
from tutormark.accounts.views import sign_in
from tutormark.courses import email_claims, locking, people
from tutormark.courses.models import Invitation
from tutormark.courses.views.refusals import showing_refusal


@hashes_password
@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = people.open_invitations().select_related("course").filter(token=token).first()
    if invitation is None:
        return render(request, "courses/link_expired.html", {"is_invitation": True}, status=404)
    if isinstance(request.user, User):
        if request.method == "POST":
            with showing_refusal(request):
                return redirect(people.accept(invitation, request.user).course)
        return _render_page(request, invitation)
    proven_email = email_claims.read_proof(invitation, request.GET.get("proof", ""))
    if email := proven_email or invitation.email:
        return _join_with_fixed_email(request, invitation, email, is_proven=bool(proven_email))
    return _join_with_typed_email(request, invitation)


def _join_with_typed_email(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        with showing_refusal(request):
            # The password matches an existing account when the form is sent twice.
            if user := _create_member(invitation, form) or _join_existing_account(request, invitation, form):
                sign_in(request, user)
                return redirect(invitation.course)
            if account := email_claims.find_unconfirmed_account(form.cleaned_data["email"]):
                return _send_claim_link(request, invitation, account)
            form.add_error("email", _("This address already has an account. Sign in instead."))
    return _render_page(request, invitation, form=form)


def _join_with_fixed_email(
    request: HttpRequest, invitation: Invitation, email: str, *, is_proven: bool
) -> HttpResponse:
    account = email_claims.find_unconfirmed_account(email)
    if not account and User.objects.filter(username=email).exists():
        return _render_page(request, invitation)
    if account and not is_proven and email_claims.is_in_other_course(account, invitation.course):
        if request.method == "POST":
            return _send_claim_link(request, invitation, account)
        return _render_page(request, invitation, unconfirmed_account=account)
    # The invitation may have its name from the unconfirmed account.
    form = NewAccountForm(request.POST or None, initial={"name": "" if account else invitation.name, "email": email})
    form.fields["email"].disabled = True
    if form.is_valid():
        with showing_refusal(request):
            if user := _create_member(invitation, form, claims_email=is_proven or account is not None):
                sign_in(request, user)
                return redirect(invitation.course)
            return redirect(invitation)
    return _render_page(request, invitation, form=form, unconfirmed_account=account)


def _create_member(invitation: Invitation, form: NewAccountForm, *, claims_email: bool = False) -> User | None:
    """Return the new account, which has accepted `invitation`, or None if its address is taken."""
    user = form.build_user()
    try:
        with locking.atomic_in_turn():
            if claims_email:
                email_claims.release_email(user.email)
            user.save()
            people.accept(invitation, user, is_email_proven=claims_email)
    except IntegrityError:
        return None
    return user


def _join_existing_account(request: HttpRequest, invitation: Invitation, form: NewAccountForm) -> User | None:
    user = authenticate(request, username=form.cleaned_data["email"], password=form.cleaned_data["password"])
    if user:
        people.accept(invitation, user)
    return user


def _send_claim_link(request: HttpRequest, invitation: Invitation, account: User) -> HttpResponse:
    email_claims.send_claim_link(invitation, account)
    message = _("An account already uses %(email)s. We have e-mailed a link there, by which its owner can join.")
    messages.info(request, message % {"email": account.email})
    return redirect(invitation)


def _render_page(request: HttpRequest, invitation: Invitation, **context: object) -> HttpResponse:
    members = invitation.course.members.filter(user__username=invitation.email, role=invitation.role, is_removed=False)
    context |= {"invitation": invitation, "only_confirms": members.exists()}
    return render(request, "courses/join.html", context)
