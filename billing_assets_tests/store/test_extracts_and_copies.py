"""Extracts, copies that lost something, and files that were joined: the total is right, or the load objects."""

import json

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.files.load import Ruling
from billing_assets_tests.store.bills import SHOP, cur, focus, gcp, joined, lines, plain, services
from billing_assets_tests.store.test_scopes import groups


@pytest.mark.parametrize("other", ["db", "web"])
def test_an_extract_is_in_doubt_though_the_bills_unfinished_last_day_has_grown(desk, other):
    web, db = services({"ec2": 100}, (1, 2, 3), "web"), services({"ec2": 200}, (1, 2, 3), other)
    desk.deliver({"full.csv": joined(web, db, services({"ec2": 20}, (4,), "web"))})
    with pytest.raises(Refusal, match="leaves out charges worth over a tenth"):
        desk.deliver({"web.csv": services({"ec2": 100}, (1, 2, 3, 4, 5), "web")})
    assert desk.total() == 920


def test_a_redelivery_that_reprices_much_and_drops_a_small_resource_passes_quietly(desk):
    desk.deliver({"a.csv": joined(services({"ec2": 100, "s3": 90}), services({"ec2": 5}, resource="gone"))})
    desk.deliver({"b.csv": services({"ec2": 0, "s3": 90}, days=(1, 2, 3))})
    assert (desk.total(), desk.warnings()) == (270, [])


def test_a_small_service_that_vanishes_warns_though_there_is_a_new_day(desk):
    desk.deliver({"full.csv": services({"ec2": 100, "s3": 8})})
    desk.deliver({"ec2.csv": services({"ec2": 100}, days=(1, 2, 3))})
    assert "216.00 USD before, 200.00 after" in desk.warnings()[0]


def test_a_small_resource_group_that_vanishes_warns_even_within_one_load(desk):
    kept = [("p", "s", group, day, 100) for group in "ab" for day in (1, 2)]
    desk.deliver({"all.csv": groups(*kept[::2], ("p", "s", "c", 1, 5)), "two.csv": groups(*kept)})
    assert "205.00 USD before, 200.00 after" in desk.warnings()[0]


def test_a_redelivery_that_loses_to_a_row_dated_ahead_warns(desk):
    desk.deliver({"a.csv": cur({1: 100, 2: 50, 31: 5})})
    desk.deliver({"b.csv": cur({1: 100, 2: 100, 3: 100})})
    assert "has nothing for 2026-03-03" in desk.warnings()[0]


@pytest.mark.parametrize(
    ("given", "days", "total"),
    [(["in"], (1, 2, 3), 453), (["in"], (1, 2), 302), (["in/b.csv", "in/c.csv"], (1, 2, 3), 453)],
)
def test_add_does_not_set_a_restated_bill_beside_its_earlier_version(desk, given, days, total):
    desk.deliver({"in/a.csv": services({"ec2": 100})})
    desk.write({"in/b.csv": services({"ec2": 101}, days), "in/c.csv": services({"market": 50}, days)})
    desk.load(*given, ruling=Ruling.ADD)
    assert desk.total() == total


def test_add_counts_a_named_file_with_other_amounts_for_the_same_days(desk):
    desk.deliver({"a.csv": plain({1: 20})})
    desk.deliver({"b.csv": plain({1: 21})}, ruling=Ruling.ADD)
    assert desk.total() == 41


def test_replace_undoes_add(desk):
    desk.deliver({"full.csv": services({"ec2": 100, "s3": 10})})
    desk.deliver({"s3.csv": services({"s3": 11})}, ruling=Ruling.ADD)
    assert desk.total() == 242
    desk.load("s3.csv", ruling=Ruling.REPLACE)
    assert desk.total() == 22


def test_an_aws_account_that_lost_its_zero_in_focus_is_the_same_account(desk):
    desk.deliver({"cur.csv": cur({1: 10}, "011111111111"), "focus.csv": focus({1: 10, 2: 5}, account="11111111111")})
    assert desk.totals("slices.account_id") == {"011111111111": 15}


def team(name):
    return {"labels": [{"key": "team", "value": name}]}


def test_gcp_extracts_that_cut_a_batch_by_label_add_up(desk):
    desk.deliver({"a.jsonl": gcp({1: 100}, **team("a"))})
    desk.deliver({"b.jsonl": gcp({1: 95}, **team("b"))})
    assert desk.total() == 195


def hours(numbers):
    return "".join(gcp({1: 10}, usage_start_time=f"2026-03-01 {hour:02}:00:00 UTC") for hour in numbers)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (hours(range(12)), hours(range(1, 23))),
        (hours(range(12)), hours(range(1, 13))),
        (gcp({1: 9}, **team("a")), gcp({1: 10})),
    ],
)
def test_gcp_extracts_that_each_hold_some_of_a_batch_are_in_doubt(desk, first, second):
    desk.deliver({"a.jsonl": first})
    with pytest.raises(Refusal, match="charges of the same batch"):
        desk.deliver({"b.jsonl": second})


WHOLE = {
    "project": {"id": "shop"},
    "credits": [],
    "export_time": "2026-03-10 01:00:13.25 UTC",
    "invoice": {"month": "202602"},
    **team("a"),
}


@pytest.mark.parametrize(
    "loss", [{"export_time": "2026-03-10 01:00:13 UTC"}, {"billing_account_id": None}, {"invoice": None}, team("b")]
)
def test_a_copy_under_another_scope_is_in_doubt_until_it_is_added(desk, loss):
    desk.deliver({"a.jsonl": gcp({1: 100, 2: 10}, **WHOLE)})
    with pytest.raises(Refusal, match=r"b\.jsonl is in doubt.*a\.jsonl.*110\.00 USD before, 220\.00 after"):
        desk.deliver({"b.jsonl": gcp({1: 100, 2: 10}, **WHOLE | loss)})
    desk.load("b.jsonl", is_watching=True)
    assert (desk.total(), len(desk.warnings())) == (110, 1)
    desk.load("b.jsonl", ruling=Ruling.ADD)
    assert (desk.total(), desk.warnings()) == (220, [])


def test_late_charges_that_equal_earlier_ones_are_no_copy(desk):
    desk.deliver({"a.jsonl": gcp({1: 5}), "march.csv": cur({1: 5, 2: 6})})
    desk.deliver({"b.jsonl": gcp({1: 5}, 11), "april.csv": joined(cur({1: 5}, period=4), cur({1: 7}, month=4))})
    assert desk.total() == 33


def test_oracles_skus_of_one_hour_add_up(desk):
    header = "Provider,SubAccountId,ChargePeriodStart,SkuId,BilledCost,BillingCurrency"
    for sku in ("cpu", "memory"):
        desk.deliver({f"{sku}.csv": lines(header, ("Oracle", "t", "2026-03-01T05:00Z", sku, 10, "USD"))})
    assert desk.total() == 20


def test_a_second_invoice_between_the_days_of_the_first_is_in_doubt(desk):
    desk.deliver({"a.csv": plain({1: 20, 30: 20})})
    with pytest.raises(Refusal, match=r"b\.csv is in doubt"):
        desk.deliver({"b.csv": plain({15: 7})})
    desk.load("b.csv", ruling=Ruling.ADD)
    assert desk.total() == 47


def test_a_plain_csv_is_corrected_whole_though_a_copy_lay_beside_it(desk):
    first = joined(plain({1: 20}), plain({2: 5}, vendor="typo"))
    desk.deliver({"in/saas.csv": first, "in/saas - Copy.csv": first})
    desk.deliver({"in/saas.csv": first.replace("typo", "chat")})
    assert desk.totals("slices.vendor") == {"resend": 20, "chat": 5}


def test_a_copy_of_a_plain_csv_that_is_filled_with_other_charges_adds_to_it(desk):
    desk.deliver({"in/a.csv": plain({1: 20}), "in/b.csv": plain({1: 20})})
    desk.deliver({"in/b.csv": plain({1: 5}, vendor="chat")})
    assert desk.total() == 25


def test_two_downloads_joined_in_one_file_are_in_doubt(desk):
    bill = {"ec2": 100, "s3": 10}
    with pytest.raises(Refusal, match="every row twice on 2 days, 2026-03-01 to 2026-03-02"):
        desk.deliver({"joined.csv": services(bill) + services(bill, days=(1, 2, 3))})
    desk.load("joined.csv", ruling=Ruling.ADD)
    assert desk.total() == 550


def test_sparks_files_are_parts(desk):
    name = "in/part-{:05}-3f2a9c1e-1111-4222-8333-444455556666-c000.csv"
    desk.deliver({name.format(0): cur({1: 1, 3: 4}), name.format(1): cur({2: 2})})
    assert desk.totals("slices.account_id") == {SHOP: 7}


def reply(amounts):
    item = {"product": "actions", "sku": "linux", "organizationName": "o"}
    return json.dumps(
        {"usageItems": [item | {"date": f"2026-03-{day:02}", "netAmount": net} for day, net in amounts.items()]}
    )


def test_a_github_reply_that_sums_up_one_month_is_in_doubt_beside_its_days(desk):
    desk.deliver({"days.json": reply({2: 10, 3: 10, 4: 10})})
    with pytest.raises(Refusal, match="sum up that month"):
        desk.deliver({"year.json": reply({1: 40})})
    desk.deliver({"first.json": reply({1: 10})})
    assert (desk.total(), desk.warnings()) == (40, [])


def test_a_monthly_sum_that_counts_warns_once_its_days_arrive(desk):
    desk.deliver({"year.json": reply({1: 40})})
    desk.deliver({"days.json": reply({2: 10, 3: 10, 4: 10})})
    assert "year.json may count twice" in desk.warnings()[0]
