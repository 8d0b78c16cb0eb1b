"""A day's digest changes when its rows would, and not otherwise."""

from datetime import date

import duckdb

from billing_assets.engine import hash_sql
from billing_assets_tests.store.bills import alibaba, azure, cur, joined, lines
from billing_assets_tests.support import LOOKALIKES, NEAR_TEXTS


def changed_by(desk, files):
    before = desk.store.day_digests()
    desk.deliver(files)
    after = desk.store.day_digests()
    return {day.day for day in before | after if before.get(day) != after.get(day)}


def test_a_month_delivered_again_changes_only_the_days_that_differ(desk):
    desk.deliver({"a.csv": cur({1: 1, 2: 2, 3: 3, 4: 4})})
    assert changed_by(desk, {"b.csv": cur({5: 5, 4: 4, 2: 20, 1: 1}, line_id="new")}) == {2, 3, 5}
    assert desk.days() == {1: 1, 2: 20, 4: 4, 5: 5}


def test_rows_that_move_between_parts_change_nothing(desk):
    one, two = cur({1: 1}), cur({1: 2}, resource="i-2")
    desk.deliver({"a/cur-1.csv": one, "a/cur-2.csv": two})
    assert changed_by(desk, {"b/cur-1.csv": joined(two, one), "b/cur-2.csv": cur({2: 4})}) == {2}
    assert desk.days() == {1: 3, 2: 4}


def test_a_repeated_row_or_swapped_amounts_are_changes(desk):
    desk.deliver({"a.csv": joined(cur({1: 1, 2: 1}), cur({2: 2}, resource="i-2"))})
    assert changed_by(desk, {"b.csv": joined(cur({1: 1, 2: 2}), cur({1: 1}), cur({2: 1}, resource="i-2"))}) == {1, 2}


def test_an_unchanged_day_moves_to_the_newest_delivery_when_its_source_goes(desk):
    desk.keep(1)
    desk.deliver({"a.csv": cur({1: 1})})
    assert changed_by(desk, {"b.csv": cur({1: 1, 2: 2})}) == {2}
    assert changed_by(desk, {"c.csv": cur({1: 1, 2: 2, 3: 3})}) == {1, 3}
    desk.store.unload("b.csv")
    assert desk.totals("source_file") == {str(desk.root / "c.csv"): 6}


def test_a_report_that_gains_net_values_changes_all_its_days(desk):
    header, first, second = cur({1: 1, 2: 2}).splitlines()
    desk.deliver({"a.csv": cur({1: 1})})
    net = lines(f"{header},line_item_net_unblended_cost", (first, ""), (second, 1))
    assert changed_by(desk, {"b.csv": net}) == {1, 2}


def test_a_payers_first_amortized_rows_change_the_days_of_its_purchases(desk):
    desk.deliver({"a.csv": azure({1: 600}, charge="Purchase", pricing="Reservation"), "aws.csv": cur({2: 1})})
    assert changed_by(desk, {"b.csv": azure({9: 16}, "sub-b", pricing="Reservation")}) == {1, 9}


def test_a_monthly_table_changes_its_months_days_but_is_no_data_of_its_own(desk):
    desk.deliver({"daily.csv": alibaba({2: 1, 3: 1}), "aws.csv": cur({9: 1})})
    assert changed_by(desk, {"monthly_20260301.csv": alibaba({1: 2})}) == {1, 2, 3}
    assert desk.store.vendor_days()["alibaba"] == [date(2026, 3, 2), date(2026, 3, 3)]


def test_a_railway_plan_row_follows_its_newest_pull(desk):
    header = "workspace_id,measurement,cycle_start,usage_day,quantity,price_usd,priced_per"
    plan, usage = ("w", "PLAN_FEE", "2026-03-01", "2026-03-01", 1, 20, 1), ("w", "CPU_USAGE", "2026-03-01")
    desk.deliver({"a.csv": lines(header, plan)})
    assert changed_by(desk, {"b.csv": lines(header, plan, (*usage, "2026-03-02", 5, 1, 1))}) == {1, 2}


def test_a_tables_summary_counts_only_winning_rows(desk):
    desk.deliver({"a.csv": cur({1: 1, 2: 2})})
    before = desk.store.table_summary()["aws_cur_raw"]
    desk.deliver({"b.csv": cur({2: 3, 3: 3})})
    after = desk.store.table_summary()["aws_cur_raw"]
    assert (after.rows, after.last_day) == (3, date(2026, 3, 3))
    assert after.digest != before.digest
    assert after.loaded_at > before.loaded_at


def test_a_resource_that_is_restated_under_a_similar_name_is_a_change(desk):
    desk.deliver({"a.csv": cur({1: 1}, resource=LOOKALIKES[0])})
    assert changed_by(desk, {"b.csv": cur({1: 1, 2: 2}, resource=LOOKALIKES[1])}) == {1, 2}


def test_texts_that_differ_in_any_two_places_hash_apart():
    hashes = duckdb.sql(f"select count(distinct {hash_sql(['text'])}) from ({NEAR_TEXTS})")
    assert hashes.fetchall() == [(276 * 26 * 26,)]
