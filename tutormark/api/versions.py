"""Versioned saves for the API: a GET has an `ETag`, which a PATCH can send back as `If-Match`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Model
from django.utils.http import parse_etags, quote_etag
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import APIException
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response

from tutormark.versioning import compute_version, lock_row

IF_MATCH = OpenApiParameter(
    "If-Match",
    str,
    OpenApiParameter.HEADER,
    description="The `ETag` of the version that this edit replaces. If that is no longer current, the reply is 412.",
)


class StaleVersionError(APIException):
    status_code = 412
    default_detail = "This was changed after the version in If-Match. `current` has it as it is now."

    def __init__(self, current: Response) -> None:
        super().__init__()
        self.current = current


class VersionedView(GenericAPIView):
    """A resource whose version is a digest of its representation."""

    def serialize_object(self) -> Any:
        """Return the representation, read from the database through the requesting user."""
        raise NotImplementedError

    def build_response(self) -> Response:
        data = self.serialize_object()
        return Response(data, headers={"ETag": quote_etag(compute_version(data))})

    @contextmanager
    def begin_edit(self, locked_row: Model) -> Iterator[None]:
        """Lock `locked_row` for the block, which must load what it edits. Raises `StaleVersionError`."""
        with lock_row(locked_row):
            if header := self.request.headers.get(IF_MATCH.name):
                current = self.build_response()
                # A proxy that compresses a response makes its ETag weak.
                etags = {etag.removeprefix("W/") for etag in parse_etags(header)}
                if not etags & {"*", current["ETag"]}:
                    raise StaleVersionError(current)
            yield
