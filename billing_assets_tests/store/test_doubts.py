"""A file that would remove much is in doubt, and the user's word on it is remembered."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.files.load import Ruling, load
from billing_assets.ingest.store.report import Outcome
from billing_assets_tests.store.bills import LAB, SHOP, cur, gcp, joined, plain, services

FULL = joined(services({"ec2": 100, "s3": 10}), services({"ec2": 50}, resource="other"))  # 160 a day


@pytest.mark.parametrize(
    ("extract", "says"),
    [
        (services({"s3": 10}, days=(1, 2, 3)), r"320\.00 USD before, 20\.00 after\), but it has no ec2"),
        (services({"s3": 500}), "it has no ec2"),
        (services({"ec2": 100, "s3": 10}), "no new or changed charge"),
        (services({"ec2": 100, "s3": 10}, days=(1, 2, 3)), "no new or changed charge"),
        (services({"ec2": 15, "s3": 1}), "nine tenths"),
        (services({"ec2": 150, "s3": 10}, resource="elsewhere"), "no charge in common"),
        (FULL.replace(f",{SHOP}", "").replace(",line_item_usage_account_id", ""), "without their account"),
    ],
)
def test_an_extract_is_refused_with_both_names_and_totals(desk, extract, says):
    desk.deliver({"full.csv": FULL})
    with pytest.raises(Refusal, match=rf"extract\.csv is in doubt.*full\.csv.*{says}.*\n.*--replace.*--add"):
        desk.deliver({"extract.csv": extract})
    assert desk.total() == 320


def test_what_was_displaced_is_said_in_each_currency(desk):
    def bill(dollars, euros):
        return joined(cur(dollars), cur(euros, account=LAB).replace("USD", "EUR"))

    desk.deliver({"a.csv": bill({1: 10}, {1: 200})})
    [displaced] = desk.deliver({"b.csv": bill({1: 11, 2: 1}, {1: 202, 2: 1})}).displacements
    assert "(200.00 EUR before, 202.00 after; 10.00 USD before, 11.00 after)" in str(displaced)


def test_a_restatement_that_lowers_charges_is_not_in_doubt_and_says_what_it_displaced(desk):
    desk.deliver({"full.csv": FULL})
    report = desk.deliver({"later.csv": services({"ec2": 70, "s3": 10}, days=(1, 2, 3))})
    [displaced], [month] = report.displacements, report.moved
    assert (displaced.names, displaced.amounts) == ((f"{desk.root}/full.csv",), [("USD", 320, 160)])
    assert str(month) == "aws, 2026-03: 320.00 USD before, 240.00 after"
    [warning] = desk.warnings()  # a resource worth over a tenth is gone too
    assert "320.00 USD before, 160.00 after" in warning


def test_a_file_that_only_removes_a_little_counts_and_warns(desk):
    desk.deliver({"full.csv": FULL})
    desk.deliver({"less.csv": joined(services({"ec2": 100}), services({"ec2": 50}, resource="other"))})
    assert desk.total() == 300
    assert "320.00 USD before, 300.00 after" in desk.warnings()[0]


def test_a_fuller_file_that_is_loaded_late_and_outranked_warns(desk):
    desk.deliver({"less.csv": services({"ec2": 100}, days=(1, 2, 3))})
    desk.deliver({"fuller.csv": services({"ec2": 100, "s3": 1})})
    assert desk.total() == 300
    assert "202.00 USD before, 200.00 after), but only leaves charges out" in desk.warnings()[0]


def test_the_same_resource_in_another_account_is_no_charge_in_common(desk):
    desk.deliver({"a.csv": joined(services({"ec2": 9}), services({"ec2": 9}, resource="other", account=LAB))})
    with pytest.raises(Refusal, match="no charge in common"):
        desk.deliver({"b.csv": joined(services({"ec2": 9}, resource="other"), services({"ec2": 9}, account=LAB))})


def test_the_order_of_loading_does_not_hide_an_extract(desk):
    desk.deliver({"extract.csv": services({"s3": 10}, days=(1, 2, 3))})
    with pytest.raises(Refusal, match=r"full\.csv is in doubt\. .*extract\.csv looks newer"):
        desk.deliver({"full.csv": FULL})
    desk.load("full.csv", ruling=Ruling.REPLACE)
    assert desk.days() == {1: 160, 2: 160, 3: 10}


def test_replace_is_remembered_until_the_next_delivery(desk):
    desk.deliver({"in/full.csv": FULL})
    desk.deliver({"in/s3.csv": services({"s3": 10})}, ruling=Ruling.REPLACE)
    assert desk.load("in").taken == []
    assert (desk.total(), desk.warnings()) == (20, [])
    desk.deliver({"next.csv": services({"s3": 11}, days=(1, 2, 3))})
    assert desk.total() == 33


def test_what_was_added_stays_apart_from_later_versions_of_the_other(desk):
    desk.deliver({"ec2.csv": services({"ec2": 100})})
    desk.deliver({"s3.csv": services({"s3": 10})}, ruling=Ruling.ADD)
    desk.deliver({"s3 next.csv": services({"s3": 11}, days=(1, 2, 3))})
    desk.deliver({"ec2 next.csv": services({"ec2": 101}, days=(1, 2, 3))})
    assert desk.total() == 336
    desk.store.unload("ec2 next.csv")
    assert desk.total() == 233
    desk.deliver({"both.csv": services({"ec2": 102, "s3": 12}, days=(1, 2, 3))})
    assert desk.total() == 342


def test_a_watcher_holds_a_file_in_doubt_until_the_user_rules_or_a_later_one_covers_it(desk):
    report = desk.deliver({"in/full.csv": FULL, "in/s3.csv": services({"s3": 10}, days=(1, 2, 3))}, is_watching=True)
    assert [entry.outcome for entry in report.entries] == [Outcome.LOADED, Outcome.HELD]
    [warning] = desk.warnings()
    assert "s3.csv is held back" in warning
    assert desk.total() == 320

    load(desk.workspace, [Path(report.entries[1].delivery.id)], ruling=Ruling.REPLACE)
    assert (desk.total(), desk.warnings()) == (30, [])

    desk.deliver({"in/rds.csv": services({"rds": 1}, days=(1, 2, 3))}, is_watching=True)
    assert len(desk.warnings()) == 1
    desk.deliver({"in/next.csv": services({"s3": 10}, days=(1, 2, 3, 4))}, is_watching=True)
    assert (desk.total(), desk.warnings()) == (40, [])


def test_a_vouched_for_delivery_removes_what_it_likes_and_warns_until_that_is_accepted(desk):
    desk.deliver({"full.csv": FULL})
    desk.deliver({"pull.csv": services({"s3": 10})}, exported_at=datetime(2026, 4, 1, tzinfo=UTC))
    assert "320.00 USD before, 20.00 after" in desk.warnings()[0]
    desk.load("pull.csv", ruling=Ruling.REPLACE)
    assert (desk.total(), desk.warnings()) == (20, [])


def test_the_same_charges_with_their_accounts_replace_those_without(desk):
    full = joined(services({"ec2": 100}), services({"ec2": 7}, account=LAB))
    desk.deliver({"slim.csv": full.replace(SHOP, "").replace(LAB, "")})
    desk.deliver({"full.csv": full})
    assert desk.totals("slices.account_id") == {SHOP: 200, LAB: 14}


def test_a_corrected_plain_csv_replaces_its_earlier_self_in_the_months_that_both_hold(desk):
    first = joined(plain({1: 100}), plain({20: 50}, vendor="chat"), plain({1: 7}).replace("-03-", "-02-"))
    desk.deliver({"saas.csv": first})
    [note] = desk.deliver({"saas.csv": plain({2: 1}, service="email")}).notes
    assert desk.totals("month(usage_date)") == {2: 7, 3: 1}
    assert "no rows for 2026-02" in note
    desk.deliver({"saas.csv": first})
    assert desk.totals("month(usage_date)") == {2: 7, 3: 150}


def test_a_plain_csv_that_was_moved_is_still_corrected_whole(desk):
    desk.deliver({"saas.csv": joined(plain({1: 100}), plain({1: 50}, vendor="chat"))})
    (desk.root / "saas.csv").rename(desk.root / "moved.csv")
    desk.load("moved.csv")
    desk.deliver({"moved.csv": plain({1: 101})})
    assert desk.total() == 101


def test_typed_charges_beside_the_vendors_own_export_warn_until_they_are_said_to_add(desk):
    desk.deliver({"cur.csv": cur({1: 1}), "typed.csv": plain({9: 5}, vendor="aws")})
    assert "typed.csv has charges of aws in 2026-03" in desk.warnings()[0]
    desk.load("typed.csv", ruling=Ruling.ADD)
    assert (desk.total(), desk.warnings()) == (6, [])


def test_a_file_that_lacks_a_column_that_changes_money_warns(desk):
    desk.deliver({"whole.jsonl": gcp({1: 1}, credits=[]), "cur.csv": cur({1: 1})})
    assert desk.warnings() == []
    report = desk.deliver({"flat.jsonl": gcp({2: 1}), "fee.csv": cur({2: 1}).replace("Usage", "RIFee")})
    assert report.notes == desk.warnings()
    assert ["flat.jsonl: it has no column credits" in note for note in report.notes] == [True, False]
    assert "fee.csv: it has no reservation columns" in report.notes[1]
