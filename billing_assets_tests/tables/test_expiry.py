"""A table that forgets its oldest rows does not erase them here."""

import re

import pytest

from billing_assets.ingest.tables.observe import observe, unread_changes
from billing_assets_tests.support import cur_line
from billing_assets_tests.tables.counted import by_day, changed_days
from billing_assets_tests.tables.lake import Lake

LINES = [
    cur_line("2026-01-31", 1),
    cur_line("2026-02-01", 2),
    cur_line("2026-02-02", 4),
    cur_line("2026-02-02", 8, usage_start_date="2026-02-02T12:00:00Z"),
    cur_line("2026-02-03", 16),
    cur_line("2026-03-01", 32),
]
WHOLE = {"01-31": 1, "02-01": 2, "02-02": 12, "02-03": 16, "03-01": 32}


@pytest.fixture
def lake(site):
    lake = Lake(site)
    lake.fill("cur", LINES)
    lake.name("cur")
    lake.observe()
    return lake


def test_a_table_may_lose_a_month_a_day_half_a_day_or_all_and_be_filled_again(site, lake):
    for remaining in (LINES[1:], LINES[2:], LINES[3:], LINES[4:]):
        lake.fill("cur", remaining)
        lake.observe()
        assert by_day(site.rows) == WHOLE
    lake.run("delete from cur")
    assert changed_days(site, lake.observe) == []

    lake.fill("cur", [cur_line("2026-02-01", 200)])
    lake.observe()
    assert by_day(site.rows) == WHOLE | {"02-01": 200}
    lake.fill("cur", LINES)
    lake.observe()
    assert by_day(site.rows) == WHOLE
    assert "expired" not in site.billing("status", "--deliveries").stdout


def test_whole_days_that_expire_are_not_built_again_and_later_deletions_are_followed(site, lake):
    lake.fill("cur", [LINES[2], LINES[3], LINES[5]])
    assert changed_days(site, lake.observe) == ["02-03"]
    assert by_day(site.rows) == {"01-31": 1, "02-01": 2, "02-02": 12, "03-01": 32}


def test_a_line_that_outlives_its_day_is_added_to_the_rest_once(site, lake):
    """The table expires by the end of usage, and a month's tax starts on its first day."""
    tax = cur_line("2026-02-01", 100, line_item_type="Tax", usage_end_date="2026-03-01T00:00:00Z")
    for lines in (LINES, LINES[2:], LINES[4:]):
        lake.fill("cur", [tax, *lines])
        lake.observe()
        assert by_day(site.rows) == WHOLE | {"02-01": 102}


def test_the_oldest_dropped_shard_is_kept(site):
    lake = Lake(site)
    for day, amount in {1: 1, 2: 2, 3: 4, 4: 8}.items():
        line = {"product_code": "ecs", "pricing_currency": "CNY", "amount_after_discount": amount}
        lake.fill(f"daily_2026030{day}", [line])
    lake.name("daily_*")
    lake.observe()
    lake.run("drop table daily_20260301; drop table daily_20260303")
    lake.observe()
    assert by_day(site.rows, "alibaba_daily_raw") == {"03-01": 1, "03-02": 2, "03-04": 8}


def test_expired_rows_outlive_an_upgrade_and_their_entry_until_they_are_unloaded(site, lake, release):
    said = []
    for remaining in (LINES[1:], LINES[2:]):
        lake.fill("cur", remaining)
        observe(site.workspace, progress=said.append)
    [expiry] = re.findall(r"of 2026-02-01 to 2026-02-01\. They still count.*billing unload (\w+)", "\n".join(said))
    assert expiry in site.billing("status", "--deliveries").stdout

    release(new_column="colour")
    lake.run("alter table cur rename to renamed")
    lake.name("renamed")
    lake.observe()
    assert by_day(site.rows) == WHOLE
    assert unread_changes(site.workspace) == {}

    assert "unloaded 1 expired row" in site.billing("unload", expiry).stdout
    assert sorted(by_day(site.rows)) == ["01-31", "02-02", "02-03", "03-01"]
    site.billing("unload", "../lake.duckdb:cur")
    lake.observe()
    assert sorted(by_day(site.rows)) == ["02-02", "02-03", "03-01"]
