"""Files whose cost would be misread: one with no usable amount is never zero, and a month's sum is never a day."""

import json

import pytest

NO_AMOUNT = {
    "Google Cloud": "billing_account_id,usage_start_time,currency,cost_at_list\nA,2026-03-01 00:00:00 UTC,USD,5\n",
    "Azure": "SubscriptionId,Date,MeterCategory,BillingCurrency,PayGPrice\nsub,03/01/2026,Storage,USD,5\n",
    "FOCUS": "ProviderName,ChargePeriodStart,BillingCurrency,ListCost\nAWS,2026-03-01T00:00:00Z,USD,5\n",
    "Alibaba Cloud API": "BillingDate,OwnerID,ProductCode,Currency,ListPrice\n2026-03-01,1,ecs,CNY,5\n",
    # A list price says nothing of what was paid until the discount is known.
    "Alibaba Cloud bill": "partition_date,product_code,pricing_currency,list_price\n2026-03-01,ecs,CNY,5\n",
}


@pytest.mark.parametrize("layout", NO_AMOUNT)
def test_a_file_without_its_amount_is_refused_by_name(site, layout):
    refusal = site.billing("load", site.write("costs.csv", NO_AMOUNT[layout]), expect=2).output
    assert "costs.csv" in refusal
    assert f"reads as {layout}" in refusal


def github_reply(*days):
    return json.dumps({"usageItems": [{"date": day, "sku": "Actions Linux", "netAmount": 30} for day in days]})


def test_a_github_reply_of_monthly_sums_is_refused(site):
    reply = site.write("year.json", github_reply("2026-02-01T00:00:00Z", "2026-03-01T00:00:00Z"))
    refusal = site.billing("load", reply, expect=2).output
    assert "only on the 1st of each month, from 2026-02-01 to 2026-03-01" in refusal
    assert "billing fetch github" in refusal


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("days.json", github_reply("2026-02-01", "2026-02-02", "2026-03-01")),
        ("seats.csv", "date,sku,net_amount\n2026-02-01,seats,30\n2026-03-01,seats,30\n"),
    ],
)
def test_github_days_that_are_firsts_of_months_load(site, name, content):
    assert "GitHub usage report" in site.billing("load", site.write(name, content)).output
