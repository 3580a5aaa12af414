"""The client of `POST /chat/completions`. It sends only fields that llama.cpp, Ollama and vLLM all accept."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import httpx2

from grading.engine.language_model.types import EndpointUnavailableError, InvalidReplyError, Prompt

MAX_REPLY_BYTES = 1_000_000
# These reject one request, such as a prompt that exceeds the context size. Other errors are the endpoint's.
REQUEST_ERROR_STATUSES = {HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY}


@dataclass(frozen=True)
class ChatClient:
    base_url: str
    model_name: str
    api_key: str = field(repr=False)
    timeout_seconds: float

    def complete(self, prompt: Prompt, data: Mapping[str, str]) -> object:
        try:
            # httpx2's own timeouts restart with each byte, so they do not bound a slow reply.
            body = asyncio.run(asyncio.wait_for(self._post(self._build_request(prompt, data)), self.timeout_seconds))
        except TimeoutError:
            raise EndpointUnavailableError(f"no reply within {self.timeout_seconds:g} seconds") from None
        except httpx2.HTTPError as error:
            raise EndpointUnavailableError(type(error).__name__) from None
        try:
            return json.loads(json.loads(body)["choices"][0]["message"]["content"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InvalidReplyError("the reply has no JSON in choices[0].message.content") from None

    def _build_request(self, prompt: Prompt, data: Mapping[str, str]) -> dict[str, Any]:
        schema = {
            "type": "object",
            "properties": prompt.properties,
            "required": list(prompt.properties),
            "additionalProperties": False,
        }
        return {
            "model": self.model_name,
            "messages": [
                {"role": "system", "content": prompt.system_message},
                {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            "temperature": 0,
            "max_tokens": prompt.max_tokens,
        }

    async def _post(self, request: dict[str, Any]) -> bytes:
        headers = {"authorization": f"Bearer {self.api_key}"} if self.api_key else {}
        # A redirect, or a proxy from the environment, would send the text to a host other than `base_url`'s.
        # An explicit transport disables those proxies.
        async with (
            httpx2.AsyncClient(transport=httpx2.AsyncHTTPTransport(), follow_redirects=False, timeout=None) as client,
            client.stream("POST", f"{self.base_url}/chat/completions", json=request, headers=headers) as response,
        ):
            if response.status_code in REQUEST_ERROR_STATUSES:
                raise InvalidReplyError(f"HTTP {response.status_code}")
            if response.status_code != HTTPStatus.OK:
                raise EndpointUnavailableError(f"HTTP {response.status_code}")
            body = b""
            async for chunk in response.aiter_bytes():
                if len(body := body + chunk) > MAX_REPLY_BYTES:
                    raise InvalidReplyError(f"the reply exceeds {MAX_REPLY_BYTES} bytes")
            return body
