"""The page on which a person makes and revokes their API tokens."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from tutormark.accounts.flash_secrets import redirect_with_secret, render_with_secret
from tutormark.accounts.middleware import SignedInRequest
from tutormark.accounts.models import ApiToken, User

MOST_TOKENS = 50


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What will use it?"), max_length=100)


@transaction.atomic
def issue(user: User, name: str) -> str:
    """The token itself, which can't be read again."""
    secret, token = AuthToken.objects.create(user)
    ApiToken.objects.create(secret=secret, name=name)
    return token


def show(request: SignedInRequest) -> HttpResponse:
    tokens = ApiToken.objects.filter(secret__user=request.user).select_related("secret").order_by("-pk")
    form = TokenForm(request.POST or None)
    if form.is_valid():
        name = form.cleaned_data["name"]
        with transaction.atomic():
            # Serializes two sendings of one form.
            User.objects.select_for_update(no_key=True).get(pk=request.user.pk)
            if tokens.filter(name=name).exists():
                form.add_error("name", _("You have a token of this name. Revoke it, or choose another name."))
            elif tokens.count() >= MOST_TOKENS:
                form.add_error("name", _("You can have %(most)d tokens. Revoke one first.") % {"most": MOST_TOKENS})
            else:
                return redirect_with_secret(request, request.path, issue(request.user, name))
    return render_with_secret(request, "accounts/tokens.html", {"form": form, "tokens": tokens})


@require_POST
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(ApiToken, pk=pk, secret__user=request.user)
    token.secret.delete()
    messages.success(request, _("The token “%(name)s” no longer works.") % {"name": token})
    return redirect("tokens")
