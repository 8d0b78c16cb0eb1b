import json
from decimal import Decimal

import pytest

from billing_assets.errors import Refusal
from billing_assets_tests.pulls.server import Answer
from billing_assets_tests.pulls.vendors import Cloudflare

NEWEST = "qualify rank() over (partition by line_item_id, period_start order by snapshot_date desc) = 1"


@pytest.fixture
def cloudflare(pulls):
    return pulls.serve(Cloudflare)


def zone(name, plan="pro", price=25, **fields):
    return {"id": name, "name": f"{name}.example", "plan": {"legacy_id": plan, "price": price, **fields}}


def subscription(name, plan="pro", price=25, period=("2026-02-14", "2026-03-14"), zone=None, **fields):
    start, end = (f"{day}T09:30:00Z" for day in period) if period else (None, None)
    terms = {"id": name, "price": price, "state": "Paid", "rate_plan": {"id": plan}, "zone": zone and {"id": zone}}
    return {**terms, "current_period_start": start, "current_period_end": end, **fields}


def charges(pulls, cloudflare, columns="line_item_id, usage_date::text"):
    """What counts, by the rule that the newest snapshot of a charge wins."""
    return [row for row in pulls.landed(cloudflare, f"{columns}, amount_usd", NEWEST) if row[-1]]


def test_every_plan_counts_once_whichever_endpoints_list_it(pulls, cloudflare):
    names = ("both", "missed", "listed", "nameless", "renumbered", "bare")
    cloudflare.zones = [*map(zone, names), zone("free", "free", 0)]
    cloudflare.zone_subscriptions = {name: subscription(f"own-{name}") for name in ("both", "missed", "renumbered")}
    cloudflare.subscriptions = [
        subscription("own-both", zone="both"),
        subscription("repeat", zone="both"),
        subscription("s1", zone="listed"),
        subscription("s2"),
        subscription("s3", zone="renumbered"),
        subscription("s4", zone="deleted"),
        subscription("certificates", "advanced_certificate_manager", 10, zone="both"),
        subscription("workers", "workers_paid", 5),
    ]
    pulls.pull(cloudflare)
    pulls.pull(cloudflare, today="2026-03-07")
    assert charges(pulls, cloudflare, "line_item_id, zone_id") == [
        ("subscription:certificates", "both", 10),
        ("subscription:workers", None, 5),
        *((f"zone_plan:{name}", name, 25) for name in sorted((*names, "deleted"))),
    ]


def test_a_plan_with_no_period_is_charged_once_in_each_of_its_own(pulls, cloudflare):
    cloudflare.zones = [zone("monthly", frequency=""), zone("yearly", price=240, frequency="yearly")]
    cloudflare.subscriptions = [subscription("stated", "workers_paid", 60, ("2025-11-03", "2026-11-03"))]
    for today in ("2026-03-30", "2026-03-31", "2026-04-01"):
        pulls.pull(cloudflare, today)
    assert charges(pulls, cloudflare) == [
        ("subscription:stated", "2025-11-03", 60),
        ("zone_plan:monthly", "2026-03-01", 25),
        ("zone_plan:monthly", "2026-04-01", 25),
        ("zone_plan:yearly", "2026-01-01", 240),
    ]


def test_a_plan_whose_period_comes_and_goes_is_not_charged_twice(pulls, cloudflare):
    cloudflare.zones = [zone("z")]
    pulls.pull(cloudflare, "2026-03-19")
    cloudflare.zone_subscriptions = {"z": subscription("s", period=("2026-03-14", "2026-04-14"))}
    pulls.pull(cloudflare, "2026-03-20")
    cloudflare.zone_subscriptions = {}
    for today in ("2026-03-21", "2026-04-02", "2026-04-15"):
        pulls.pull(cloudflare, today)
    assert charges(pulls, cloudflare) == [("zone_plan:z", "2026-03-14", 25), ("zone_plan:z", "2026-04-14", 25)]


def test_only_subscriptions_that_are_billed_count(pulls, cloudflare):
    states = ("Trial", "Expired", "Cancelled", "Provisioned", "AwaitingPayment")
    cloudflare.subscriptions = [subscription(state, "extra", state=state) for state in states]
    cloudflare.subscriptions.append(subscription("ended", "extra", 9, ("2025-01-01", "2025-02-01"), state="Cancelled"))
    pulls.pull(cloudflare)
    assert len(charges(pulls, cloudflare)) == 3
    cloudflare.subscriptions = [subscription("AwaitingPayment", "extra", state="Failed")]
    pulls.pull(cloudflare, "2026-03-07")
    assert charges(pulls, cloudflare, "line_item_id") == [
        ("subscription:Cancelled", 25),
        ("subscription:Provisioned", 25),
    ]


def test_metered_days_are_found_through_each_anchor_day_and_counted_once(pulls, cloudflare):
    cloudflare.anchors = ["2025-06-15", "2025-10-31"]
    cloudflare.charge("2026-03-09", 100)
    cloudflare.charge("2026-03-10", 1.1)
    cloudflare.charge("2026-03-10", 1.1)
    cloudflare.charge("2026-03-16", 2, cycle="2026-03-15")
    cloudflare.charge("2026-03-12", 4, cycle="2026-02-28", SubscriptionId="other")
    cloudflare.charge("2026-03-17", 100, cycle="2026-03-15")
    pulls.pull(cloudflare, "2026-03-20", first="2026-03-10", last="2026-03-16")
    assert charges(pulls, cloudflare, "usage_date::text, service") == [
        *[("2026-03-10", "R2", Decimal("1.1"))] * 2,
        ("2026-03-12", "R2", 4),
        ("2026-03-16", "R2", 2),
    ]


def test_restated_and_renamed_usage_replaces_what_was_landed(pulls, cloudflare):
    for day in ("01", "02", "03", "04"):
        cloudflare.charge(f"2026-03-{day}", 1)
    pulls.pull(cloudflare)
    cloudflare.usage[0]["ContractedCost"] = 5
    cloudflare.usage[1]["ServiceName"] = "R2 Standard Storage"
    del cloudflare.usage[2]  # a day with no rows at all proves nothing
    [entry] = pulls.pull(cloudflare, "2026-03-07").entries
    assert charges(pulls, cloudflare, "day(usage_date)") == [(1, 5), (2, 1), (3, 1), (4, 1)]
    assert entry.delivery.rows == 3


def test_money_keeps_every_digit(pulls, cloudflare):
    cloudflare.charge("2026-03-01", "AMOUNT")
    cloudflare.faults = {
        4: Answer(json.dumps(cloudflare.result(cloudflare.usage).body).replace('"AMOUNT"', "123456789012.123456789"))
    }
    pulls.pull(cloudflare)
    assert pulls.landed(cloudflare, "amount_usd") == [(Decimal("123456789012.123456789"),)]


@pytest.mark.parametrize("settings", ["", "metered_usage = false"])
def test_plans_land_where_metered_usage_is_not_to_be_had(pulls, settings):
    cloudflare = pulls.serve(Cloudflare, f"{Cloudflare.settings}\n{settings}")
    cloudflare.zones, cloudflare.covered = [zone("z")], bool(settings)
    cloudflare.charge("2026-03-01", 1)
    pulls.pull(cloudflare)
    assert charges(pulls, cloudflare, "service") == [("zone_plan", 25)]


def test_a_global_key_in_the_environment_is_not_sent(pulls, cloudflare, monkeypatch):
    monkeypatch.setenv("CLOUDFLARE_API_KEY", "made-up")
    monkeypatch.setenv("CLOUDFLARE_EMAIL", "someone@example.com")
    pulls.pull(cloudflare)
    assert not [name for request in cloudflare.requests for name in request.headers if name.startswith("x-auth")]


def test_what_would_give_a_wrong_total_is_refused(pulls, cloudflare):
    def refused(number, answer, message):
        cloudflare.fail_from(number, answer)
        with pytest.raises(Refusal, match=message):
            pulls.pull(cloudflare)

    cloudflare.zones = [zone("z")]
    cloudflare.charge("2026-03-01", 1, BillingCurrency="EUR")
    refused(1, cloudflare.result([subscription("s")], result_info={"total_count": 2}), "some are missing")
    refused(3, cloudflare.error(404, 7003, "No route"), "404")
    refused(1, cloudflare.error(400, 6003, "Invalid request headers"), "CLOUDFLARE_API_TOKEN")
    refused(9, None, "billed in EUR")
    cloudflare.zones = [zone("z", currency="GBP")]
    refused(9, None, "is in GBP")
    assert pulls.deliveries() == []
