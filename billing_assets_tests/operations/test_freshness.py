from datetime import date

import pytest

from billing_assets.ingest.files.load import Coverage, load
from billing_assets.monitoring.freshness import observe_raw, stale_vendors
from billing_assets_tests.operations.records import bill, march, settings


def stale(site, today):
    return stale_vendors(observe_raw(site.workspace, today), site.workspace.settings)


def test_only_the_vendor_in_use_warns_and_only_past_the_threshold(site):
    site.billing("load", site.write("bill.csv", bill(1, 2)))
    assert stale(site, march(5)) == []
    message = "aws: data ends on 2026-03-02, more than 3 days ago. Later cost is missing, not zero."
    assert stale(site, march(6)) == stale(site, march(20)) == [message]


@pytest.mark.parametrize(("days", "warnings"), [(17, 1), (18, 0), (0, 0)])
def test_a_vendor_can_have_its_own_threshold_or_none(site, days, warnings):
    site.billing("load", site.write("bill.csv", bill(2)))
    settings(site, f"schedule.freshness_days_by_vendor = {{ AWS = {days} }}")
    assert len(stale(site, march(20))) == warnings


def test_a_charge_dated_in_the_future_hides_nothing(site):
    rows = [f"acme,{day},seats,20,USD" for day in ("2026-03-01", "2026-03-02", "2099-06-01")]
    site.billing("load", site.write("acme.csv", "\n".join(["vendor,date,service,amount,currency", *rows])))
    for today in (march(10), date(2099, 6, 2)):
        [message] = stale(site, today)
        assert "ends on 2026-03-02, more than 3 days" in message
    assert ["acme", "2026-03-01", "2026-03-02"] in [
        line.split()[:3] for line in site.billing("status").stdout.split("\n")
    ]


def test_cloudflare_is_as_fresh_as_its_newest_snapshot(site):
    rows = [f"2026-03-{day},plan,25,2026-03-01T00:00:00Z" for day in (19, 20)]
    site.billing("load", site.write("cf.csv", "\n".join(["snapshot_date,line_item_id,amount_usd,period_start", *rows])))
    assert stale(site, march(23)) == []
    assert "cloudflare: data ends on 2026-03-20" in stale(site, march(24))[0]


def test_a_monthly_invoice_is_late_only_after_a_month(site):
    rows = [f"resend,2026-{month}-01,Pro,20,USD" for month in ("01", "02", "03")]
    site.billing("load", site.write("resend.csv", "\n".join(["vendor,date,service,amount,currency", *rows])))
    assert stale(site, date(2026, 4, 3)) == []
    assert len(stale(site, date(2026, 4, 4))) == 1


def test_a_pull_that_found_no_cost_on_its_last_days_is_still_recent(site):
    load(site.workspace, [site.write("bill.csv", bill(1))], covers=Coverage("aws", march(1), march(20)))
    assert stale(site, march(21)) == []


def test_a_vendor_that_is_pulled_but_has_sent_nothing_warns(site):
    settings(site, "[fetch.anthropic]")
    assert stale(site, march(1)) == ["anthropic: no data has arrived yet. Its cost is missing, not zero."]
