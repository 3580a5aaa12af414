"""The interface to a language model, and its errors. No error message quotes a request or a reply."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Prompt:
    system_message: str
    # The JSON schema of each property of the reply, in the order in which the model should write them.
    properties: Mapping[str, Any]
    max_tokens: int


class LanguageModel(Protocol):
    def complete(self, prompt: Prompt, data: Mapping[str, str]) -> object:
        """Return the model's reply to `data` as parsed JSON, which need not match `prompt.properties`.

        Raises `EndpointUnavailableError` or `InvalidReplyError`.
        """


class EndpointUnavailableError(Exception):
    """The endpoint timed out or failed in a way that the next request would probably repeat."""


class InvalidReplyError(Exception):
    """The endpoint works, but gave no usable reply to this request."""
