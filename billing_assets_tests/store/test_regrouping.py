"""Content corrects what names propose, and shows what is incomplete."""

import gzip

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.files.load import Ruling
from billing_assets.ingest.store.part_names import missing_numbers, part_name
from billing_assets.ingest.store.report import Outcome
from billing_assets_tests.store.bills import cur, joined, page, plain, services

EC2, S3, RDS = (services({name: amount}) for name, amount in (("ec2", 100), ("s3", 10), ("rds", 1)))


def test_known_rows_change_nothing_as_one_part_joined_or_in_another_order(desk):
    desk.deliver({"in/cur-1.csv": EC2, "in/cur-2.csv": S3})
    report = desk.deliver({"copies/s3.csv": S3, "copies/all.csv": joined(S3, EC2).replace("\n", "\r\n")})
    assert {entry.outcome for entry in report.entries} == {Outcome.KNOWN}
    assert desk.total() == 220


def test_packing_is_no_part_of_a_parts_name(desk):
    desk.write({"in/cur-2.csv": S3})
    (desk.root / "in/cur-1.csv.gz").write_bytes(gzip.compress(EC2.encode()))
    desk.load("in")
    desk.deliver({"in/cur-1.csv": services({"ec2": 101})})
    desk.deliver({"in/cur-3.csv": RDS})
    assert desk.total() == 224


@pytest.mark.parametrize(
    ("early", "late", "total"),
    [
        ({1: 1, 2: 2, 3: 4}, {1: 1, 2: 2, 3: 5, 4: 8}, 16),
        ({1: 1, 2: 2, 3: 4}, {3: 4, 4: 8, 5: 16}, 31),
        ({1: 1, 2: 2, 3: 4}, {1: 1, 2: 20, 3: 40}, 68),
    ],
    ids=["versions", "ranges that overlap", "parts with an equal line"],
)
def test_numbered_files_are_versions_or_parts_as_their_rows_show(desk, early, late, total):
    desk.deliver({"in/bill-1.csv": cur(early)})
    desk.deliver({"in/bill-2.csv": cur(late)})
    assert desk.total() == total


def test_a_numbered_extract_is_in_doubt_like_any_other(desk):
    desk.deliver({"in/bill-1.csv": joined(EC2, S3)})
    with pytest.raises(Refusal, match=r"bill-2\.csv is in doubt"):
        desk.deliver({"in/bill-2.csv": S3})


def test_a_spare_part_whose_rows_are_spread_over_the_others_does_not_count(desk):
    spare = joined(services({"ec2": 100, "s3": 10}, days=(1,)))
    desk.deliver({"in/cur-00001.csv": EC2, "in/cur-00002.csv": S3, "in/cur-00003.csv": spare})
    assert desk.total() == 220


@pytest.mark.parametrize(
    ("names", "missing"),
    [
        (["cur-1.csv", "cur-4.csv"], ["2", "3"]),
        (["cur-2.csv", "cur-3.csv"], []),
        (["cur-00002.csv"], ["1"]),
        (["export-000000000000.json", "export-000000000001.json"], []),
        (["part_0_0001.csv", "part_0_0003.csv", "part_2_0001.csv"], ["1", "0_2"]),
    ],
)
def test_a_gap_is_told_from_the_numbers(names, missing):
    assert missing_numbers([part_name(name) for name in names], from_the_start=True) == missing


@pytest.mark.parametrize(("last_step", "total"), [("the missing part", 222), ("--add", 202)])
def test_a_delivery_with_a_gap_waits_behind_the_one_before(desk, last_step, total):
    desk.deliver({"old.csv": services({"ec2": 100, "s3": 10, "rds": 1}, days=(1,))})
    desk.deliver({"in/cur-1.csv": EC2, "in/cur-3.csv": RDS})
    assert desk.total() == 111
    assert "lacks part 2" in desk.warnings()[0]
    if last_step == "--add":
        desk.load("in", ruling=Ruling.ADD)
    else:
        desk.deliver({"in/cur-2.csv": S3})
    assert (desk.total(), desk.warnings()) == (total, [])


def test_numbered_downloads_of_other_months_are_no_gap(desk):
    desk.deliver({"in/bill-1.csv": cur({1: 1}), "in/bill-3.csv": cur({1: 2}, month=5)})
    assert desk.total() == 3


def test_an_invoice_number_is_no_gap(desk):
    desk.deliver({"invoice-0042.csv": plain({1: 20})})
    assert desk.total() == 20


@pytest.mark.parametrize("is_one_load", [True, False])
def test_an_early_download_does_not_return_with_the_next_months(desk, is_one_load):
    bills = (cur({1: 1}), cur({1: 1, 2: 2}), cur({1: 1, 2: 2, 3: 4}), cur({1: 8}, month=4))
    files = {f"in/export-{number:03}.csv": text for number, text in enumerate(bills, start=1)}
    for load in [files] if is_one_load else [{name: text} for name, text in files.items()]:
        desk.deliver(load)
    assert (desk.total(), desk.warnings()) == (15, [])


def test_saved_pages_wait_for_each_other_under_any_names_and_a_new_download_replaces_them(desk):
    desk.deliver({"first.json": page("ab", 3), "other day.json": page("a", 1, day=3)})
    assert desk.total() == 1
    assert "have 2 items, where they announce 3" in desk.warnings()[0]
    desk.deliver({"rest.json": page("c", 3)})
    assert (desk.total(), desk.warnings()) == (4, [])
    desk.deliver({"again/page-1.json": page("ab", 3), "again/page-2.json": page("c", 3, amount=10)})
    assert desk.total() == 13
    desk.deliver({"again/page-2.json": page("c", 3, amount=20)})
    assert (desk.total(), desk.warnings()) == (23, [])
