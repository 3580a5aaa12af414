"""Signing in by an e-mailed link, for the owner of an account that someone's wrong passwords have locked."""

from datetime import timedelta

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext_lazy as _

from tutormark.accounts import mail
from tutormark.accounts.models import User
from tutormark.accounts.views import sign_in

SALT = "sign-in-link"
MAX_AGE = timedelta(minutes=15)


class SignInLinkForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), max_length=254)


@login_not_required
def request_link(request: HttpRequest) -> HttpResponse:
    form = SignInLinkForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/request_sign_in_link.html", {"form": form})
    for user in User.objects.filter(email=User.normalize_username(form.cleaned_data["email"]), is_active=True):
        # An account with no password has its address from an LMS, which does not verify it.
        if user.has_usable_password():
            link = mail.absolute(reverse("sign-in-link", args=[create_token(user)]))
            mail.post_throttled(mail.letter(user.email, "sign_in_link", user=user, link=link), user.pk)
    messages.success(request, _("If that address has an account, a link to sign in is on its way."))
    return redirect("sign-in-link-request")


@login_not_required
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    """Sign in only on POST, since mail scanners fetch every link."""
    user = _find_user(token)
    if user and request.method == "POST":
        sign_in(request, user)
        return redirect("home")
    return render(request, "accounts/sign_in_link.html", {"account": user}, status=200 if user else 404)


def create_token(user: User) -> str:
    return signing.dumps([user.pk, _compute_state_digest(user)], salt=SALT)


def _find_user(token: str) -> User | None:
    try:
        user_id, digest = signing.loads(token, salt=SALT, max_age=MAX_AGE)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id, is_active=True).first()
    return user if user and constant_time_compare(digest, _compute_state_digest(user)) else None


def _compute_state_digest(user: User) -> str:
    """Return a digest that changes with any sign-in, password change or address change."""
    return salted_hmac(SALT, f"{user.password} {user.last_login} {user.email}", algorithm="sha256").hexdigest()[:32]
