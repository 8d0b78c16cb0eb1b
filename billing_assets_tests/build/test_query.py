import json
import subprocess
from decimal import Decimal

import pytest

from billing_assets.workspace.lock import take_turn


def test_json_keeps_every_digit_and_every_column(site):
    sql = (
        "select 999999999999.123456789::decimal(38, 9) as a, date '2026-03-01' as a, timestamp '2026-03-01 02:00' as t"
    )
    printed = site.billing("query", sql, "--format", "json").stdout
    assert json.loads(printed, parse_float=Decimal) == [
        {"a": Decimal("999999999999.123456789"), "a_2": "2026-03-01", "t": "2026-03-01T02:00:00Z"}
    ]


def test_times_are_utc_whatever_the_machines_zone(site, monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    sql = "select timestamptz '2026-03-01 02:00+00' as moment, moment::date as day"
    done = subprocess.run(site.command("query", sql, "--format", "csv"), capture_output=True, text=True)
    assert done.stdout == "moment,day\n2026-03-01T02:00:00Z,2026-03-01\n"


def test_text_stays_text_in_csv_and_on_a_terminal(site):
    sql = "select '=cmd()' as tag, -1.5 as cost, '[red]' || chr(27) || 'x' as other"
    assert site.billing("query", sql, "--format", "csv").stdout.splitlines()[1].startswith("'=cmd(),-1.5,")
    assert "[red]\N{REPLACEMENT CHARACTER}x" in site.billing("query", sql).stdout


@pytest.mark.parametrize(
    "sql",
    [
        "delete from billing_norm.fact_cost_line_items",
        "select 1; drop table billing_marts.fct_cost_daily",
        "copy (select 1) to 'out.csv'",
        "explain analyze copy (select 1) to 'out.csv'",
        "explain (analyze) copy (select 1) to 'out.csv'",
        "",
    ],
)
def test_only_one_read_is_taken(site, sql):
    assert "read-only" in site.billing("query", sql, expect=2).stderr
    assert not (site.folder / "out.csv").exists()


def test_a_table_stops_at_a_thousand_rows_and_says_so_while_csv_has_all(site):
    assert "first 1,000 rows" in site.billing("query", "from range(1000000000000)").stdout
    assert len(site.billing("query", "from range(25000)", "--format", "csv").stdout.splitlines()) == 25_001


def test_a_query_before_the_first_run_says_what_to_do(site):
    assert "billing run" in site.billing("query", "from billing_marts.fct_cost_daily", expect=2).stderr


def test_all_datasets_are_listed(built):
    datasets = {name for (name,) in built.rows("select table_schema from information_schema.tables")}
    assert datasets >= {"billing_raw", "billing_norm", "billing_attrib", "billing_marts"}


def test_the_marts_answer_while_a_run_holds_the_workspace(built):
    query = built.command("query", "select sum(cost_usd) as usd from billing_marts.fct_cost_daily", "--format", "csv")
    with take_turn(built.workspace):
        assert subprocess.run(query, capture_output=True, text=True, timeout=120).stdout == "usd\n700\n"
