"""Deliveries that the names of their parts make."""

import zipfile

import pytest

from billing_assets.ingest.store.part_names import part_name
from billing_assets.ingest.store.report import Outcome
from billing_assets_tests.store.bills import LAB, cur, gcp, joined


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("cur-1.csv.gz", (1,)),
        ("CUR-12.CSV", (12,)),
        ("cur-00001.snappy.parquet", (1,)),
        ("part_1_0002.csv", (1, 2)),
        ("000003.csv", (3,)),
        ("export-000000000000.json", (0,)),
        ("cur-2026-03-00002.csv", (2,)),
        ("cur-2026-03-01-2.csv", (2,)),
        ("cur-202603-10.csv", (10,)),
        ("summary-10.csv", (10,)),
        ("marketing-11.csv", (11,)),
        ("daily_3f2a0000-0b7d-4e55-9a10-000000000001_000002.csv", (2,)),
        ("report.csv", None),
        ("report-2026.csv", None),
        ("report-2026-03.csv", None),
        ("report-2026-03-04.csv", None),
        ("report-2026-3-4.csv", None),
        ("report-20260304.csv", None),
        ("report-04-03-26.csv", None),
        ("report-03-04.csv", None),
        ("report-mar-04.csv", None),
        ("report-20260304-0930.csv", None),
        ("report-2026-03-04T09-45-59.csv", None),
        ("daily_20260301.csv", None),
        ("cost_2026_02.csv", None),
        ("bill-012345678901.csv", None),
        ("daily_3f2a0000-0b7d-4e55-9a10-000000000001.csv", None),
    ],
)
def test_a_date_an_account_or_a_guid_is_no_part_number(name, number):
    found = part_name(name)
    assert (found and found.number) == number


def one_at_a_time(desk, files):
    for name, text in files.items():
        desk.write({name: text})
        report = desk.load(name)
    return report


def test_parts_add_up_also_over_separate_loads(desk):
    one_at_a_time(desk, {"in/cur-1.csv": cur({1: 1, 2: 2}), "in/cur-2.csv": cur({1: 10})})
    assert desk.days() == {1: 11, 2: 2}
    assert [len(delivery.members) for delivery in desk.store.deliveries()] == [2]


def test_parts_in_other_folders_or_of_other_names_are_other_deliveries(desk):
    one_at_a_time(desk, {"a/cur-1.csv": cur({1: 1}), "b/cur-2.csv": cur({1: 2}), "b/other-3.csv": cur({1: 4})})
    assert desk.days() == {1: 4}


def test_a_part_written_again_replaces_itself_whatever_its_days(desk):
    desk.deliver({"in/cur-1.csv": cur({1: 1, 9: 9}), "in/cur-2.csv": cur({1: 10})})
    report = desk.deliver({"in/cur-1.csv": cur({1: 2})})
    assert desk.days() == {1: 12}
    assert "cur-2.csv still counts" in report.notes[0]


def test_unload_takes_back_a_whole_run_however_its_parts_arrived(desk):
    one_at_a_time(desk, {"in/cur-1.csv": cur({1: 1}), "in/cur-2.csv": cur({1: 2})})
    report = one_at_a_time(desk, {"in/cur-1.csv": cur({1: 10}), "in/cur-2.csv": cur({1: 20})})
    assert desk.total() == 30
    desk.store.unload(report.taken[0].id)
    assert desk.total() == 3


def test_mending_one_part_of_an_unloaded_delivery_brings_back_the_others(desk):
    desk.deliver({"in/cur-1.csv": cur({1: 1000}), "in/cur-2.csv": cur({1: 2})})
    desk.store.unload("cur-1.csv")
    desk.deliver({"in/cur-1.csv": cur({1: 1})}, is_watching=True)
    assert desk.total() == 3


def test_parts_that_are_moved_away_after_each_load_still_add_up(desk):
    for number, amount in ((1, 1), (2, 2), (2, 20), (1, 10)):
        desk.deliver({f"in/cur-{number}.csv": cur({1: amount})})
        (desk.root / f"in/cur-{number}.csv").unlink()
    assert desk.total() == 30


@pytest.mark.parametrize("spare", ["deleted", "blanked", "left"])
def test_a_run_with_fewer_parts_does_not_count_the_spare_one(desk, spare):
    moved = cur({1: 10, 2: 20}, resource="i-2")
    desk.deliver({"in/cur-1.csv": cur({1: 1, 2: 2}), "in/cur-2.csv": moved})
    if spare == "deleted":
        (desk.root / "in/cur-2.csv").unlink()
    if spare == "blanked":
        desk.write({"in/cur-2.csv": cur({})})
    desk.deliver({"in/cur-1.csv": joined(cur({1: 1, 2: 2, 3: 3}), moved)})
    assert desk.days() == {1: 11, 2: 22, 3: 3}
    assert desk.load("in").taken == []


def test_the_next_month_may_reuse_the_names(desk):
    desk.deliver({"in/cur-1.csv": cur({1: 1}), "in/cur-2.csv": cur({1: 2})})
    desk.deliver({"in/cur-1.csv": cur({})})
    desk.deliver({"in/cur-1.csv": cur({1: 10}, month=4)})
    assert desk.totals("month(usage_date)") == {3: 3, 4: 10}
    desk.deliver({"in/cur-1.csv": cur({1: 5})})
    assert desk.totals("month(usage_date)") == {3: 7, 4: 10}


def test_another_export_may_reuse_the_names(desk):
    desk.deliver({"in/part_0_0001.csv": cur({1: 1})})
    desk.deliver({"in/part_0_0001.csv": cur({1: 2}, LAB)})
    assert desk.total() == 3


def test_a_copy_that_arrives_part_by_part_changes_nothing_in_the_end(desk):
    parts = {"cur-1.csv": cur({1: 1}), "cur-2.csv": cur({1: 2})}
    desk.deliver({f"a/{name}": text for name, text in parts.items()})
    report = one_at_a_time(desk, {f"b/{name}": text for name, text in parts.items()})
    assert report.entries[0].outcome is Outcome.KNOWN
    assert desk.total() == 3


def test_a_new_run_may_begin_with_a_part_that_was_once_a_whole_delivery(desk):
    one_at_a_time(desk, {"a/cur-1.csv": cur({1: 1}), "b/cur-1.csv": cur({1: 1}), "b/cur-2.csv": cur({1: 2})})
    assert desk.total() == 3


def test_a_part_that_was_pruned_while_it_waited_joins_its_late_sibling(desk):
    desk.keep(0)
    files = {"old.csv": cur({1: 1, 2: 2}), "in/cur-1.csv": cur({1: 10}), "lab.csv": cur({1: 100}, LAB)}
    one_at_a_time(desk, files | {"in/cur-2.csv": cur({1: 20, 2: 20})})
    assert desk.days() == {1: 130, 2: 20}


def test_a_second_download_counts_once(desk):
    report = desk.deliver({"down/bill-1.csv": cur({1: 10}), "down/bill-2.csv": cur({1: 10})})
    assert desk.total() == 10
    assert "also in bill-1.csv" in report.skipped[0].reason
    desk.store.unload("bill-1.csv")
    desk.load("down/bill-2.csv")
    assert desk.total() == 10


def test_shards_whose_number_follows_the_name_directly_share_their_batch(desk):
    desk.deliver({"in/export000000000000.json": gcp({1: 1}), "in/export000000000001.json": gcp({1: 2})})
    assert desk.total() == 3


def test_the_parts_in_a_zip_are_one_delivery(desk):
    with zipfile.ZipFile(desk.root / "march.zip", "w") as archive:
        archive.writestr("cur-1.csv", cur({1: 1}))
        archive.writestr("cur-2.csv", cur({1: 2}))
    desk.load("march.zip")
    assert desk.load("march.zip").taken == []
    assert desk.total() == 3


def test_shards_of_a_gcp_extract_add_up_and_the_next_extract_removes_nothing(desk):
    first, second = "in/export-000000000000.json", "in/export-000000000001.json"
    one_at_a_time(desk, {first: gcp({1: 1}), second: gcp({1: 2})})
    assert desk.days() == {1: 3}
    one_at_a_time(desk, {first: gcp({2: 10}, exported=11), second: gcp({2: 20}, exported=11)})
    assert desk.days() == {1: 3, 2: 30}
    desk.deliver({first: gcp({3: 100}, exported=12)})
    assert desk.days() == {1: 3, 2: 30, 3: 100}


def test_a_gcp_shard_written_again_keeps_the_rest_of_its_batch_once(desk):
    first, second = "in/export-000000000000.json", "in/export-000000000001.json"
    desk.deliver({first: gcp({1: 1}), second: gcp({1: 2, 2: 4, 3: 8})})
    desk.deliver({first: gcp({1: 10})})
    assert desk.days() == {1: 12, 2: 4, 3: 8}
    desk.deliver({first: gcp({1: 10, 2: 4}) + gcp({1: 2}) + gcp({4: 16}, exported=11)})
    assert desk.days() == {1: 12, 2: 4, 3: 8, 4: 16}
