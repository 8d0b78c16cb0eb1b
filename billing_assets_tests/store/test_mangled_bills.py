"""Whatever people do with a bill's files, the total is the true one, or the product has said otherwise."""

import gzip
import random
from itertools import product
from operator import itemgetter

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.store.delivery_check import delivery_warnings
from billing_assets_tests.store.bills import LAB, SHOP, lines

HEADER = (
    "bill_payer_account_id,line_item_usage_account_id,line_item_line_item_type,line_item_usage_start_date,"
    "line_item_product_code,line_item_resource_id,line_item_unblended_cost"
)
ACCOUNT, START, SERVICE, RESOURCE, COST = 1, 3, 4, 5, 6


def true_bill(chance):
    charges = product((SHOP, LAB), range(1, 7), (0, 12), ("ec2", "s3", "rds"), ("a", "b"))
    return [
        ("000000000099", account, "Usage", f"2026-03-{day:02}T{hour:02}:00:00Z", service, name, chance.randint(1, 99))
        for account, day, hour, service, name in charges
        if chance.random() < 0.8
    ]


def pieces(chance, rows):
    """Three, which are cut anywhere."""
    rows = sorted(rows, key=itemgetter(chance.choice((ACCOUNT, START, SERVICE, RESOURCE, COST))))
    first, second = sorted(chance.sample(range(1, len(rows)), 2))
    return rows[:first], rows[first:second], rows[second:]


# Each gives files by name, and whether they hold the whole bill between them.
def copied(chance, rows):
    return {chance.choice(("bill.csv", "copy of bill.csv", "bill-2.csv")): rows}, True


def split(chance, rows):
    name = chance.choice(("cur-{}.csv", "cur-{:05}.csv", "part_0_{:04}.csv"))
    return {name.format(number): piece for number, piece in enumerate(pieces(chance, rows), start=1)}, True


def split_with_a_gap(chance, rows):
    first, _, third = pieces(chance, rows)
    return {"cur-00001.csv": first, "cur-00003.csv": third}, False


def split_with_a_spare_part(chance, rows):
    first, second, third = pieces(chance, rows)
    spare = chance.sample(rows, len(rows) // 3)
    return {"cur-00001.csv": first + third, "cur-00002.csv": second, "cur-00003.csv": spare}, True


def overlapping(chance, rows):
    start, end = sorted(chance.choices(range(2, 6), k=2))
    early, late = chance.choice((("bill-1.csv", "bill-2.csv"), ("early.csv", "late.csv")))
    days = [(int(row[START][8:10]), row) for row in rows]
    return {early: [row for day, row in days if day <= end], late: [row for day, row in days if day >= start]}, True


def filtered(chance, rows):
    column = chance.choice((ACCOUNT, START, SERVICE, RESOURCE))
    value, keeps = chance.choice(rows)[column], chance.random() < 0.5
    return {"extract.csv": [row for row in rows if (row[column] == value) == keeps]}, False


def cut_off(chance, rows):
    return {"bill.csv": pieces(chance, rows)[0]}, False


def cut_apart(chance, rows):
    return dict(zip(("one.csv", "two.csv", "three.csv"), pieces(chance, rows), strict=True)), True


MANGLINGS = (copied, split, split_with_a_gap, split_with_a_spare_part, overlapping, filtered, cut_off, cut_apart)


def write(chance, folder, files):
    """Each in any order of rows, and packed, plain or both."""
    folder.mkdir()
    for name, rows in files.items():
        text = lines(HEADER, *chance.sample(rows, len(rows))).encode()
        for suffix in chance.choice(([""], [".gz"], ["", ".gz"])):
            (folder / (name + suffix)).write_bytes(gzip.compress(text) if suffix else text)
    return sorted(folder.iterdir())


def check_one_history(desk, seed):
    chance = random.Random(seed)
    bill = true_bill(chance)
    true_total, has_taken_it_all, has_said_less = sum(row[COST] for row in bill), False, False
    for step, mangle in enumerate(chance.sample(MANGLINGS, 3)):
        files, is_whole = mangle(chance, bill)
        paths = write(chance, desk.root / str(step), files)
        for load in [paths] if chance.random() < 0.6 else [[path] for path in chance.sample(paths, len(paths))]:
            before = desk.total()
            try:
                displaced = desk.load(*load).displacements
                # Up to a tenth may be the vendor's own correction. The load then says so.
                has_said_less |= any(new < old <= new * 10 / 9 for each in displaced for _, old, new in each.amounts)
            except Refusal:
                is_whole = False
                assert desk.total() == before
        has_taken_it_all |= is_whole
        total, warnings = desk.total(), delivery_warnings(desk.workspace)
        assert total <= true_total, mangle.__name__
        assert total == true_total or warnings or has_said_less or not has_taken_it_all, mangle.__name__


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 23, 33])
def test_the_total_is_never_another_number_in_silence(desk, seed):
    check_one_history(desk, seed)
