"""Which answers deserve another try, and after how long."""

import time
from email.utils import mktime_tz, parsedate_tz

import httpx

ATTEMPTS = 6
LONGEST_WAIT = 600  # seconds; Cloudflare's limit lifts within five minutes
THROTTLED_WAIT = 60  # where the server does not say; five of these outlast that limit too


def is_throttled(response: httpx.Response) -> bool:
    if response.status_code == httpx.codes.FORBIDDEN:  # as GitHub answers
        return (
            "retry-after" in response.headers
            or response.headers.get("x-ratelimit-remaining") == "0"
            or "rate limit" in response.text.lower()
        )
    return response.status_code == httpx.codes.TOO_MANY_REQUESTS


def is_passing(response: httpx.Response) -> bool:
    """Whether the fault may be gone on the next try."""
    return is_throttled(response) or response.is_server_error or response.status_code == httpx.codes.REQUEST_TIMEOUT


def seconds_to_wait(response: httpx.Response | None, attempt: int) -> float:
    """What the server asks for, else a pause that doubles. `response` is None where there was no answer."""
    if response is not None:
        if (asked := _asked_wait(response.headers)) is not None:
            return max(asked, 1)
        if is_throttled(response):
            return THROTTLED_WAIT
    return float(2 ** (attempt - 1))


def _asked_wait(headers: httpx.Headers) -> float | None:
    retry_after = headers.get("retry-after", "")
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    if moment := parsedate_tz(retry_after):
        return mktime_tz(moment) - time.time()
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return float(reset) - time.time()
    return None
