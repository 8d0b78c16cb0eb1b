"""One account's endpoints, through the official SDK."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any, TypeVar

import cloudflare
import httpx

from billing_assets.ingest.api.client import Api
from billing_assets.ingest.vendors.cloudflare.api.replies import (
    Envelope,
    ResultInfo,
    Subscription,
    Usage,
    UsageInfo,
    Zone,
)

NO_SUBSCRIPTION = "1207"
MALFORMED_TOKEN = {"6003", "9106"}  # these come with a 400
MOST_A_PAGE = 50

Listed = TypeVar("Listed", Subscription, Zone)
SdkCall = Callable[[], cloudflare.APIResponse[Any]]


class Account:
    def __init__(self, api: Api, account_id: str) -> None:
        self.api = api
        self.id = account_id
        # The SDK's own retries ignore a Retry-After of more than a minute.
        self._sdk = cloudflare.Cloudflare(
            api_token=api.token.secret,
            base_url=api.client.base_url,
            http_client=api.client,
            timeout=api.client.timeout,
            max_retries=0,
        )
        # It would send a global key that it finds in the environment, in place of the token.
        self._sdk.api_key = self._sdk.api_email = None

    def subscriptions(self) -> list[Subscription]:
        get = self._sdk.accounts.subscriptions.with_raw_response.get
        return self._list(lambda query: get(account_id=self.id, extra_query=query), Subscription)

    def zones(self) -> list[Zone]:
        get = self._sdk.zones.with_raw_response.list
        return self._list(lambda query: get(account={"id": self.id}, extra_query=query), Zone)

    def zone_subscription(self, zone_id: str) -> Subscription | None:
        response = self._send(lambda: self._sdk.zones.subscriptions.with_raw_response.get(zone_id=zone_id))
        if response.status_code == httpx.codes.NOT_FOUND and NO_SUBSCRIPTION in _error_codes(response):
            return None
        return self.api.check(self._open(response).result, Subscription)

    def usage_info(self) -> UsageInfo:
        get = self._sdk.billing.usage.with_raw_response.get_account_usage_info_v1
        return self.api.check(self._open(self._send(lambda: get(account_id=self.id))).result, UsageInfo)

    def usage(self, start: date, end: date) -> list[Usage]:
        get = self._sdk.billing.usage.with_raw_response.get_account_usage_v1
        envelope = self._open(self._send(lambda: get(account_id=self.id, from_=start, to=end)))
        return [self.api.check(record, Usage) for record in envelope.result or ()]

    def _list(self, get: Callable[[dict[str, int]], cloudflare.APIResponse[Any]], shape: type[Listed]) -> list[Listed]:
        """Every page: the SDK reads only the first page of subscriptions."""
        found: dict[str, Listed] = {}

        def read(cursor: str | None) -> tuple[None, str | None]:
            number, before = int(cursor or 1), len(found)
            envelope = self._open(self._send(partial(get, {"page": number, "per_page": MOST_A_PAGE})))
            found.update((item.id, item) for item in (self.api.check(each, shape) for each in envelope.result or ()))
            info = envelope.result_info or ResultInfo()
            if len(found) >= (info.total_count or 0) and number >= (info.total_pages or 0):
                return None, None
            if len(found) == before:
                raise self.api.failure(
                    f"page {number} of its {shape.__name__.lower()}s adds none, yet some are missing"
                )
            return None, str(number + 1)

        list(self.api.pages(read))
        return list(found.values())

    def _send(self, call: SdkCall) -> httpx.Response:
        return self.api.send(partial(_as_response, call))

    def _open(self, response: httpx.Response) -> Envelope:
        if response.is_client_error and MALFORMED_TOKEN.intersection(_error_codes(response)):
            raise self.api.denied(f"{response.request.url.path} answered that the token is not valid")
        envelope = self.api.read(response, Envelope)
        if not envelope.success:
            raise self.api.failure(f"{response.request.url.path} answered with the errors {envelope.errors}")
        return envelope


def _as_response(call: SdkCall) -> httpx.Response:
    try:
        return call().http_response
    except cloudflare.APIStatusError as error:
        return error.response
    except cloudflare.APIConnectionError as error:
        raise error.__cause__ or error from None


def _error_codes(response: httpx.Response) -> list[str]:
    try:
        return [str(error.get("code")) for error in Envelope.model_validate_json(response.content).errors or ()]
    except ValueError:
        return []
