"""The OpenAPI document."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.utils import translation
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request
from rest_framework.throttling import AnonRateThrottle

_WRITTEN: dict[tuple[str, str | None], bytes] = {}


class Document(SpectacularAPIView):
    """It depends on the code alone, so a process writes it once for each format and language."""

    throttle_classes = [AnonRateThrottle]

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer, asked = request.accepted_renderer, request.GET.get("lang")
        language = asked if asked in dict(settings.LANGUAGES) else translation.get_language()
        if (key := (renderer.format, language)) not in _WRITTEN:
            with translation.override(language):
                _WRITTEN[key] = renderer.render(self.generator_class().get_schema(public=True), renderer_context={})
        headers = {"Content-Disposition": f'inline; filename="tutormark.{renderer.format}"'}
        return HttpResponse(_WRITTEN[key], content_type=f"{renderer.media_type}; charset=utf-8", headers=headers)
