"""Asking a vendor's API: bounded retries, exact numbers, checked replies, and messages without the token."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

import httpx
import tenacity
from pydantic import BaseModel, ValidationError

from billing_assets.errors import Refusal
from billing_assets.ingest.api import retry
from billing_assets.ingest.api.token import Token

MAX_PAGES = 1000
QUOTED_CHARACTERS = 300
# A 404 is how GitHub hides what a token may not see.
DENIED = (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN, httpx.codes.NOT_FOUND)

Reply = TypeVar("Reply", bound=BaseModel)
Page = TypeVar("Page")
Outcome = httpx.Response | httpx.RequestError


@dataclass(frozen=True)
class Api:
    vendor: str  # as users read it
    token: Token
    client: httpx.Client
    progress: Callable[[str], object]
    sleep: Callable[[float], None]

    def send(self, request: Callable[[], httpx.Response]) -> httpx.Response:
        """The first answer that is not a passing fault."""
        attempts = tenacity.Retrying(
            retry=tenacity.retry_if_result(lambda got: not isinstance(got, httpx.Response) or retry.is_passing(got)),
            wait=lambda state: retry.seconds_to_wait(_last_response(state), state.attempt_number),
            stop=lambda state: state.attempt_number >= retry.ATTEMPTS or state.upcoming_sleep > retry.LONGEST_WAIT,
            before_sleep=self._announce_wait,
            retry_error_callback=self._give_up,
            sleep=self.sleep,
        )
        outcome = attempts(_attempt, request)
        assert isinstance(outcome, httpx.Response)
        return outcome

    def ask(self, request: Callable[[], httpx.Response], shape: type[Reply]) -> Reply:
        return self.read(self.send(request), shape)

    def read(self, response: httpx.Response, shape: type[Reply]) -> Reply:
        if response.status_code in DENIED:
            raise self.denied(self._describe(response))
        if response.is_redirect:
            raise self.failure(self._describe(response), "Redirects are not followed. Check the name and base_url.")
        if not response.is_success:
            raise self.failure(self._describe(response))
        try:
            body = response.json(parse_float=Decimal)
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise self.failure(f"the reply is not a JSON object: {self._describe(response)}")
        return self.check(self.token.hidden_in(body), shape)

    def check(self, value: object, shape: type[Reply]) -> Reply:
        try:
            return shape.model_validate(value)
        except ValidationError as error:
            first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise self.failure(f'the reply is not as documented, at "{field}": {first["msg"]}')

    def pages(self, read: Callable[[str | None], tuple[Page, str | None]]) -> Iterator[Page]:
        """Every page. `read` takes a cursor, None at first, and gives the page and the next cursor if any."""
        cursor: str | None = None
        seen: set[str] = set()
        while True:
            page, cursor = read(cursor)
            if cursor == "" or cursor in seen or len(seen) >= MAX_PAGES:
                raise self.failure("its pages do not lead to an end")
            yield page
            if cursor is None:
                return
            seen.add(cursor)

    def denied(self, what: str) -> Refusal:
        return self.failure(what, f"{self.token.credential.advice} Check the ids in billing.toml too.")

    def failure(self, what: str, way_out: str = "Try again later.") -> Refusal:
        return Refusal(self.token.hidden_in(f"{self.vendor}: {what}\nNothing was loaded. {way_out}"))

    def _describe(self, outcome: Outcome) -> str:
        if isinstance(outcome, httpx.Response):
            heading, detail = f"{outcome.request.url.path} answered {outcome.status_code}", outcome.text
        else:
            heading, detail = f"no answer from {self.client.base_url} ({type(outcome).__name__})", str(outcome)
        # Masked before it is cut, which could leave half a token.
        words = "".join(filter(str.isprintable, " ".join(self.token.hidden_in(detail).split())))
        return f"{heading} {words[:QUOTED_CHARACTERS]}".strip()

    def _announce_wait(self, state: tenacity.RetryCallState) -> None:
        response = _last_response(state)
        answer = "gave no answer" if response is None else f"answered {response.status_code}"
        self.progress(f"{self.vendor} {answer}; trying again in {state.upcoming_sleep:.0f} s")

    def _give_up(self, state: tenacity.RetryCallState) -> None:
        too_long = state.upcoming_sleep > retry.LONGEST_WAIT
        way_out = (
            f"Try again in {state.upcoming_sleep / 60:.0f} minutes, as it asks." if too_long else "Try again later."
        )
        raise self.failure(f"gave up at try {state.attempt_number}: {self._describe(_last_outcome(state))}", way_out)


def _attempt(request: Callable[[], httpx.Response]) -> Outcome:
    # Returned, not raised: a chained error would carry the server's words, unmasked, into a traceback.
    try:
        return request()
    except httpx.RequestError as error:
        return error


def _last_outcome(state: tenacity.RetryCallState) -> Outcome:
    assert state.outcome is not None
    outcome: Outcome = state.outcome.result()
    return outcome


def _last_response(state: tenacity.RetryCallState) -> httpx.Response | None:
    outcome = _last_outcome(state)
    return outcome if isinstance(outcome, httpx.Response) else None
