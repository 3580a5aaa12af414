"""Binding a confirmation to what was previewed."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpRequest

from tutormark.versioning import compute_version

# Posted fields that differ between a preview's request and its confirmation's, whatever the user does.
IGNORED_FIELDS = {"confirmed", "csrfmiddlewaretoken", "version", "another"}


@dataclass(frozen=True)
class Confirmation:
    """What a request has confirmed. A token covers one effect of one set of values."""

    # The values that the request would save.
    values: object = None
    tokens: Sequence[str] = ()
    covers_any_effect: bool = False

    @classmethod
    def from_request(cls, request: HttpRequest) -> "Confirmation":
        """Read a form whose confirming button is named `confirmed`, with the tokens as its value."""
        values = {
            name: texts
            for name in request.POST.keys() - IGNORED_FIELDS
            if any(texts := [text.strip() for text in request.POST.getlist(name)])
        }
        return cls([request.path, values], request.POST.get("confirmed", "").split())

    def create_token(self, effect: object) -> str:
        return compute_version([self.values, effect])

    def covers(self, token: str) -> bool:
        return self.covers_any_effect or token in self.tokens
