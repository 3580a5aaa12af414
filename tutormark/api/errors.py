"""Every error is `{"detail": "..."}`. Where fields are at fault, `errors` has the messages for each."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from tutormark.api.revising import UnconfirmedEditError
from tutormark.api.versions import StaleVersionError
from tutormark.courses.marks import Stale
from tutormark.courses.refusal import Refused

STALE = "This answer has been marked since you read it. Read it again, and name its mark in `seen_mark` to replace it."
MOST_ERRORS = 20


class Conflict(APIException):
    status_code = 409


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """What a page shows as a refusal, the API answers with 409 and the same words."""
    if isinstance(error, Refused | Stale):
        error = Conflict(str(error) or STALE)
    reply = exception_handler(error, context)
    if reply and isinstance(error, ValidationError):
        found = list(_messages(error.detail))[:MOST_ERRORS]
        reply.data = {
            "detail": " ".join(f"{field}: {message}" if field else message for field, message in found),
            "errors": [{"field": field, "message": message} for field, message in found],
        }
    elif reply and isinstance(error, StaleVersionError):
        reply.data["current"], reply["ETag"] = error.current.data, error.current["ETag"]
    elif reply and isinstance(error, UnconfirmedEditError):
        reply.data["confirmation"] = error.token
    return reply


def _messages(detail: Any, *path: object) -> Iterator[tuple[str, str]]:
    """Each with the path to its field, such as `answers.0.text`."""
    if isinstance(detail, str):
        yield (
            ".".join(str(step) for step in path if step not in (NON_FIELD_ERRORS, api_settings.NON_FIELD_ERRORS_KEY)),
            detail,
        )
        return
    for step, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_message = isinstance(detail, list) and isinstance(inner, str)
        yield from _messages(inner, *path) if is_message else _messages(inner, *path, step)


@csrf_exempt
@login_not_required
def no_such_endpoint(request: HttpRequest) -> JsonResponse:
    """Django would redirect to the address with a slash, and a client would then lose the body of its POST."""
    return JsonResponse({"detail": "There is no such endpoint. Check the address, and its final slash."}, status=404)
