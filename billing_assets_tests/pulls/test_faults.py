"""What every collector does when its vendor throttles, fails or refuses the token."""

import traceback
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.api import client as api
from billing_assets.ingest.api import retry
from billing_assets_tests.pulls.server import HANG_UP, STALL, TOKEN, Answer, Vendor, serving
from billing_assets_tests.pulls.vendors import Anthropic, Cloudflare, GitHub, Railway

NOW = 1_800_000_000
AMOUNTS = {
    "anthropic": "amount_cents * 0.01",
    "github": "net_amount",
    "railway": "if(measurement = 'PLAN_FEE', 0, quantity * price_usd)",
    "cloudflare": "amount_usd",
}


@pytest.fixture(params=[Cloudflare, Anthropic, GitHub, Railway])
def vendor(request, pulls):
    vendor = pulls.serve(request.param)
    vendor.charge("2026-03-01", 3)
    vendor.charge("2026-03-05", 4)
    return vendor


def total(pulls, vendor):
    return sum(amount for (amount,) in pulls.landed(vendor, AMOUNTS[vendor.name]))


def refusal(pulls, vendor, **days):
    with pytest.raises(Refusal) as refused:
        pulls.pull(vendor, **days)
    chain, error = [], refused.value
    while error:  # Dagster shows even the errors that `from None` hides
        chain += traceback.format_exception_only(error)
        error = error.__cause__ or error.__context__
    assert TOKEN[:12] not in "".join(chain + pulls.said)
    return str(refused.value)


def test_throttling_and_passing_faults_are_waited_out(pulls, vendor):
    vendor.faults = {2: Answer({}, 429, {"retry-after": 300}), 3: Answer("busy", 503), 4: HANG_UP}
    pulls.pull(vendor)
    assert pulls.waits == [300, 2, 4]
    assert total(pulls, vendor) == 7


def test_a_pull_that_fails_on_its_last_request_lands_nothing(pulls, vendor):
    pulls.pull(vendor)
    before, requests = pulls.deliveries(), len(vendor.requests)
    vendor.charge("2026-03-02", 50)
    vendor.fail_from(requests, Answer("broken", 500))
    assert "gave up at try 6" in refusal(pulls, vendor)
    assert pulls.waits == [1, 2, 4, 8, 16]
    assert (pulls.deliveries(), total(pulls, vendor)) == (before, 7)


def test_pulling_again_adds_only_what_is_new(pulls, vendor):
    pulls.pull(vendor)
    vendor.charge("2026-03-06", 10)
    pulls.pull(vendor, today="2026-03-07")
    assert total(pulls, vendor) == 17


@pytest.mark.parametrize("kind", [Cloudflare, Anthropic, GitHub])
def test_an_empty_answer_is_a_delivery_with_no_rows(pulls, kind):
    [entry] = pulls.pull(pulls.serve(kind)).entries
    assert (entry.delivery.table, entry.delivery.rows) == (kind.table, 0)


@pytest.mark.parametrize("value", ["wrong-but-well-formed", "", f"{TOKEN}\nsecond line"])
def test_a_bad_token_is_told_with_its_variable_and_permission(pulls, vendor, monkeypatch, value):
    permission = {"cloudflare": "Billing: Read", "anthropic": "Admin API key", "github": "Administration: read"}
    monkeypatch.setenv(vendor.variable, value)
    message = refusal(pulls, vendor)
    assert vendor.variable in message
    assert permission.get(vendor.name, "workspace or account token") in message
    assert len(vendor.requests) == (value == "wrong-but-well-formed")


def test_an_echoed_token_reaches_no_message(pulls, vendor):
    for answer in (
        Answer({"message": f"bad token {TOKEN}"}, 401),
        Answer("x" * (api.QUOTED_CHARACTERS - 15) + TOKEN, 500),
        Answer(f"<html>{TOKEN}</html>"),
        Answer({"success": False, "errors": [{"message": TOKEN}], "data": TOKEN}),
        Answer({}, headers={f"not a header {TOKEN}": 1}),
    ):
        vendor.fail_from(1, answer)
        assert "Nothing was loaded" in refusal(pulls, vendor)


def test_an_echoed_token_reaches_no_file(pulls):
    cloudflare = pulls.serve(Cloudflare)
    cloudflare.charge("2026-03-01", 1, ChargeDescription=f"by {TOKEN}", Request={TOKEN: [TOKEN]})
    pulls.pull(cloudflare)
    [(description, payload)] = pulls.landed(cloudflare, "description, raw_payload")
    assert description == "by [token]"
    assert TOKEN not in payload
    assert not [path for path in pulls.site.home.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]


def test_a_redirect_takes_the_token_nowhere(pulls, vendor):
    with serving(Vendor()) as elsewhere:
        vendor.faults = {1: Answer({}, 307, {"location": elsewhere.url})}
        assert "Redirects are not followed" in refusal(pulls, vendor)
        assert elsewhere.requests == []


def test_a_reply_of_another_shape_is_never_read_as_no_cost(pulls, vendor):
    vendor.fail_from(2, Answer({"data": {}, "success": True}))
    assert "not as documented" in refusal(pulls, vendor)
    assert pulls.deliveries() == []


@pytest.mark.parametrize("kind", [Cloudflare, Anthropic])
def test_a_server_that_never_answers_is_given_up(pulls, kind):
    vendor = pulls.serve(kind)
    pulls.write_settings("timeout_seconds = 0.05")
    vendor.fail_from(1, STALL)
    assert "Timeout" in refusal(pulls, vendor)
    assert len(pulls.waits) == retry.ATTEMPTS - 1


def test_the_wait_is_what_the_server_asks_for(pulls, monkeypatch):
    monkeypatch.setattr(retry, "time", SimpleNamespace(time=lambda: NOW))
    github = pulls.serve(GitHub)
    github.faults = {
        1: Answer({}, 429, {"retry-after": formatdate(NOW + 90, usegmt=True)}),
        2: Answer({}, 403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": NOW + 45}),
        3: Answer({"message": "You have exceeded a secondary rate limit"}, 403),
        4: Answer({}, 429, {"retry-after": formatdate(NOW - 90, usegmt=True)}),
        5: Answer({}, 429, {"retry-after": "soon"}),
    }
    pulls.pull(github)
    assert pulls.waits == [90, 45, 60, 1, 60]


def test_a_wait_past_the_limit_is_neither_sat_out_nor_cut_short(pulls):
    github = pulls.serve(GitHub)
    github.faults = {1: Answer({}, 429, {"retry-after": 3600})}
    assert "Try again in 60 minutes" in refusal(pulls, github)
    assert (pulls.waits, len(github.requests)) == ([], 1)


@pytest.mark.parametrize("cursors", [["a", "b", "a"], [None], ["a", "b", "c", "d", "e"]])
def test_paging_that_leads_to_no_end_is_refused(pulls, monkeypatch, cursors):
    monkeypatch.setattr(api, "MAX_PAGES", 4)
    anthropic = pulls.serve(Anthropic)
    pages = (Answer({"data": [], "has_more": True, "next_page": cursor}) for cursor in cursors)
    anthropic.faults = dict(enumerate(pages, 1))
    assert "do not lead to an end" in refusal(pulls, anthropic)
    assert len(anthropic.requests) == len(cursors)
