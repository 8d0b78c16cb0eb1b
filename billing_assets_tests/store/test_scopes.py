"""Exports of different scopes add up, and two descriptions of one bill count once."""

import json
from datetime import UTC, date, datetime

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.files.load import Coverage
from billing_assets_tests.store.bills import SHOP, cur, focus, gcp, lines, plain, services
from billing_assets_tests.store.test_manifests import legacy


def pulled(hour, vendor, first, last, branch=None):
    return {
        "exported_at": datetime(2026, 4, 1, hour, tzinfo=UTC),
        "covers": Coverage(vendor, first, last, None, branch),
    }


def test_each_payer_of_an_account_keeps_its_charges_and_a_file_without_one_restates_any(desk):
    desk.deliver({"old.csv": cur({1: 1, 2: 2}), "new.csv": cur({1: 10, 3: 30}, payer="000000000098")})
    assert desk.total() == 43
    desk.deliver({"slim.csv": cur({1: 11, 2: 2, 3: 31}, payer="")})
    assert desk.total() == 44


def groups(*rows):
    header = "BillingAccountId,BillingProfileId,SubscriptionId,ResourceGroup,Date,Cost,BillingCurrency"
    return lines(header, *((42, *row[:3], f"2026-03-{row[3]:02}", row[4], "USD") for row in rows))


def test_azure_billing_profiles_keep_their_own_purchases(desk):
    desk.deliver({"a.csv": groups(("a", "", "", 1, 300)), "b.csv": groups(("b", "", "", 1, 50))})
    assert desk.total() == 350


def test_resource_groups_add_up_and_count_once_within_their_subscription(desk):
    shop, data = ("p", "s", "shop"), ("p", "s", "data")
    desk.deliver({"shop.csv": groups((*shop, 1, 100)), "data.csv": groups((*data, 1, 5), ("p", "s", "tmp", 1, 1))})
    assert desk.total() == 106
    desk.deliver({"subscription.csv": groups((*shop, 1, 100), (*data, 1, 7))})
    assert desk.total() == 107
    desk.deliver({"shop next.csv": groups((*shop, 1, 101), (*shop, 2, 200))})
    assert desk.total() == 308


def test_two_exports_of_one_account_add_up_only_if_they_share_no_charge(desk):
    desk.deliver(legacy("a", services({"ec2": 100}), report="ec2") | legacy("b", services({"s3": 10}), report="s3"))
    assert desk.total() == 220
    desk.deliver(legacy("c", services({"ec2": 101, "s3": 10}), report="all"))
    assert desk.total() == 222
    desk.deliver(legacy("d", services({"s3": 10}, days=(1, 2, 3)), report="s3"))
    assert (desk.total(), desk.warnings()) == (232, [])


def oracle(*charges):
    header = "Provider,SubAccountId,ChargePeriodStart,ResourceId,BilledCost,BillingCurrency"
    return lines(header, *(("Oracle", "t", f"2026-03-01T{hour:02}:00Z", *rest, "USD") for hour, *rest in charges))


def test_oracles_files_add_up_also_within_an_hour_but_a_repeated_hour_counts_once(desk):
    desk.deliver({"a.csv": oracle((0, "vm", 1), (6, "vm", 2)), "b.csv": oracle((6, "disk", 4), (12, "vm", 8))})
    desk.deliver({"c.csv": oracle((12, "vm", 8), (18, "vm", 16)), "correction.csv": oracle((0, "vm", -1))})
    assert desk.total() == 30


def test_gcp_extracts_that_cut_a_batch_by_service_add_up(desk):
    desk.deliver({"a.jsonl": gcp({1: 100}), "b.jsonl": gcp({1: 7}, service={"description": "Compute"})})
    assert desk.total() == 107


def test_gcps_detailed_export_wins_but_not_over_a_late_row_that_it_lacks(desk):
    detailed = gcp({1: 60}, resource={"name": "a"}) + gcp({1: 40}, resource={"name": "b"})
    desk.deliver({"detailed.jsonl": detailed})
    desk.deliver({"standard.jsonl": gcp({1: 100, 2: 8}, exported=11) + gcp({1: 3}, exported=25)})
    assert desk.totals("variant") == {"detailed": 100, None: 11}


def test_a_marketplace_sellers_focus_rows_yield_to_the_report_of_their_account(desk):
    seller = focus({1: 400, 2: 5}, provider="Widgets")
    desk.deliver(
        {"cur.csv": cur({1: 410}, payer="000000000042"), "focus.csv": seller.replace(",42,", ",000000000042,")}
    )
    assert desk.totals("vendor") == {"aws": 410, "widgets": 5}


def test_a_late_refund_in_the_vendors_own_export_does_not_displace_focus_of_its_usage_day(desk):
    desk.deliver({"march.csv": focus({5: 100}), "april.csv": cur({5: -30}, period=4)})
    assert desk.total() == 70


def test_our_own_focus_output_adds_only_what_nothing_else_holds(desk):
    rows = (("resend", "team", 1, 20), ("aws", SHOP, 1, 10), ("aws", SHOP, 2, 4))
    own = lines(
        "ProviderName,x_Vendor,SubAccountId,ChargePeriodStart,BilledCost,BillingCurrency",
        *((vendor, vendor, account, f"2026-03-0{day}", cost, "USD") for vendor, account, day, cost in rows),
    )
    desk.deliver({"saas.csv": plain({1: 20}), "focus.csv": focus({1: 11})})
    desk.deliver({"own.csv": own})
    assert (desk.totals("slices.vendor"), desk.warnings()) == ({"resend": 20, "aws": 15}, [])


def test_githubs_copilot_report_counts_only_beyond_the_usage_report(desk):
    header = "date,product,net_amount,organization"
    desk.deliver({"usage.csv": lines(header, ("2026-03-01", "actions", 400, "o"), ("2026-03-01", "copilot", 4, "o"))})
    requests = (("2026-03-01", "copilot", 4, "o", "m", 300), ("2026-03-02", "copilot", 2, "o", "m", 300))
    desk.deliver({"copilot.csv": lines(f"{header},model,total_monthly_quota", *requests)})
    assert desk.days() == {1: 404, 2: 2}


def test_a_pull_leaves_the_days_that_the_api_has_forgotten(desk):
    header = "date,product,net_amount,organization"
    desk.deliver({"old.csv": lines(header, ("2024-02-10", "actions", 400, "o"), ("2024-06-10", "actions", 1, "o"))})
    pull = lines(header, ("2024-06-11", "actions", 2, "o"))
    desk.deliver({"pull.csv": pull}, **pulled(1, "github", date(2024, 1, 1), date(2024, 6, 30)))
    assert desk.totals("month(usage_date)") == {2: 400, 6: 2}


def test_a_cloudflare_pull_displaces_ones_own_snapshots_of_the_same_charges(desk):
    header = "snapshot_date,line_item_id,amount_usd,period_start,account_id"
    own = (("2026-02-20", "plan", 25, "2026-02-01", "x"), ("2026-03-21", "plan", 25, "2026-03-01", "x"))
    pull = (("2026-03-20", "usage:r2", 1, "2026-02-01", "x"), ("2026-03-20", "zone_plan:z", 25, "2026-03-01", "x"))
    desk.deliver({"pull.csv": lines(header, *pull)})
    desk.deliver({"own.csv": lines(header, *own)})
    assert desk.totals("month(usage_date)") == {2: 26, 3: 25}


def test_a_second_anthropic_organization_adds_to_the_first(desk):
    def pull(hour, organization, *cents):
        rows = lines("starting_at,amount,organization_id", *(("2026-03-01", each, organization) for each in cents))
        desk.deliver({"pull.csv": rows}, **pulled(hour, "anthropic", date(2026, 3, 1), date(2026, 3, 1), organization))

    pull(1, "a", 100)
    pull(2, "b", 200)
    assert desk.total() == 3
    pull(3, "b")
    assert desk.total() == 1


def test_saved_anthropic_replies_of_other_workspaces_add_up_and_one_workspace_never_replaces_them(desk):
    for workspace, cents in (("w1", "100"), ("w2", "200")):
        results = [{"amount": cents, "workspace_id": workspace}]
        desk.deliver({f"{workspace}.json": json.dumps({"data": [{"starting_at": "2026-03-01", "results": results}]})})
    assert desk.total() == 3
    with pytest.raises(Refusal, match="only some of the accounts"):
        desk.deliver({"console.csv": lines("usage_date_utc,workspace,cost_usd", ("2026-03-01", "Shop", 1.01))})
