"""Asking Railway's GraphQL API, which reports faults and its rate limit inside a 200."""

import re
from typing import Any

import httpx
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from billing_assets.ingest.api.client import Api, Reply

# As in "Too many usage queries are running at once. Please retry in 120 seconds."
_THROTTLED = re.compile(r"too many|rate.?limit|(retry|try again) in", re.IGNORECASE)
_ASKED_WAIT = re.compile(r"in (\d+(?:\.\d+)?) (second|minute)", re.IGNORECASE)


class Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Fault(Shape):
    message: str

    @property
    def is_denial(self) -> bool:
        return "authoriz" in self.message.lower()


class Envelope(Shape):
    data: dict[str, Any] | None = None
    errors: list[Fault] | None = None


def query(api: Api, text: str, variables: dict[str, Any], shape: type[Reply]) -> Reply:
    return unwrap(api, send(api, text, variables), shape)


def send(api: Api, text: str, variables: dict[str, Any]) -> Envelope:
    headers = {"Authorization": f"Bearer {api.token.secret}"}
    body = {"query": text, "variables": variables}
    return api.ask(lambda: _throttle_as_429(api.client.post("/graphql/v2", json=body, headers=headers)), Envelope)


def unwrap(api: Api, envelope: Envelope, shape: type[Reply]) -> Reply:
    """A fault stops the pull, even where it stands beside part of the data."""
    if envelope.errors:
        message = f"it answered {envelope.errors[0].message!r}"
        raise api.denied(message) if envelope.errors[0].is_denial else api.failure(message)
    return api.check(envelope.data, shape)


def _throttle_as_429(response: httpx.Response) -> httpx.Response:
    """So that it is waited out like any other vendor's."""
    try:
        faults = Envelope.model_validate_json(response.content).errors or []
    except ValueError:
        return response
    message = next((fault.message for fault in faults if _THROTTLED.search(fault.message)), None)
    if message is None or not response.is_success:
        return response
    headers = {}
    if asked := _ASKED_WAIT.search(message):
        headers["retry-after"] = str(float(asked[1]) * (60 if asked[2].lower() == "minute" else 1))
    return httpx.Response(httpx.codes.TOO_MANY_REQUESTS, headers=headers, text=message, request=response.request)
