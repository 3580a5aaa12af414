"""Showing a new secret once, after a redirect, so that reloading the page creates no other.

The secret travels in a short-lived cookie, since the session would store it in the database.
"""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render

from tutormark.accounts.middleware import SignedInRequest

COOKIE_NAME = "new-secret"
MAX_AGE_SECONDS = 120


def redirect_with_secret(request: SignedInRequest, path: str, secret: str) -> HttpResponse:
    response = redirect(path)
    response.set_signed_cookie(
        COOKIE_NAME,
        secret,
        salt=_get_salt(request, path),
        max_age=MAX_AGE_SECONDS,
        path=path,
        secure=settings.HTTPS,
        httponly=True,
        samesite="Lax",
    )
    return response


def render_with_secret(request: SignedInRequest, template_name: str, context: Mapping[str, object]) -> HttpResponse:
    """Render with `new_secret`, which is empty unless `redirect_with_secret` just sent this user to this path."""
    secret = request.get_signed_cookie(COOKIE_NAME, "", _get_salt(request, request.path), MAX_AGE_SECONDS)
    response = render(request, template_name, {**context, "new_secret": secret})
    if secret:
        response.delete_cookie(COOKIE_NAME, request.path)
    return response


def _get_salt(request: SignedInRequest, path: str) -> str:
    return f"{request.user.pk}:{path}"
