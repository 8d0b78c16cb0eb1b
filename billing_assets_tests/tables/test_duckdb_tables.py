import json
import subprocess
import sys
import time
from datetime import date

import dagster as dg
import pytest

from billing_assets.defs import sensors
from billing_assets.defs.assembly import all_definitions
from billing_assets.defs.jobs import MAIN_JOB, sources_request
from billing_assets.defs.resources import Billing
from billing_assets.defs.sources import SourcesConfig
from billing_assets.errors import Refusal
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.ingest.store.records import State
from billing_assets.ingest.tables.observe import unread_changes
from billing_assets.monitoring.freshness import observe_raw
from billing_assets_tests.support import ACCOUNT, LOOKALIKES, as_csv, cur_line
from billing_assets_tests.tables.counted import by_day, changed_days, winning, write_settings
from billing_assets_tests.tables.lake import Lake

OTHER = "022222222222"


@pytest.fixture
def lake(site):
    return Lake(site)


@pytest.mark.slow
def test_a_run_follows_the_table_and_builds_only_the_days_that_changed(site, lake):
    lines = [cur_line("2026-01-05", 1), cur_line("2026-03-01", 10, tags={"app": "web"}), cur_line("2026-03-02", 20)]
    lake.fill("cur", [*lines, cur_line("2026-03-03", 40)])
    lake.name("cur")
    job = all_definitions(site.workspace).resolve_job_def(MAIN_JOB)
    request = sources_request(SourcesConfig(reread_tables=True, only_changed_tables=True))  # as the sensor does
    job.execute_in_process(request.run_config, asset_selection=request.asset_selection)
    assert "Out of date: 4 days" in site.billing("status").stdout
    site.billing("run")
    assert "Nothing to do" in site.billing("run").stdout

    refund = cur_line("2026-01-05", -3, line_item_type="Refund", bill_billing_period_start_date="2026-03-01")
    lake.fill("cur", [refund, *lines])
    assert "lake.duckdb:cur: changed since it was last read" in site.billing("status").stdout
    assert "Building 1 day: 2026-01-05" in site.billing("run").output
    assert site.rows(
        "select usage_date::text, app, sum(cost_usd) from billing_marts.fct_cost_daily group by all order by 1"
    ) == [
        ("2026-01-05", "unknown", -2),
        ("2026-03-01", "web", 10),
        ("2026-03-02", "unknown", 20),
    ]


def test_only_changed_months_are_read_and_an_untouched_file_is_not_opened(site, lake, monkeypatch):
    lake.fill("cur", [cur_line("2026-02-01", 1), cur_line("2026-03-01", 2), cur_line("2026-03-02", 4)])
    lake.name("cur")
    assert lake.observe() == ["cur$202602", "cur$202603"]
    lake.run("create table unrelated as select 1")
    assert lake.observe() == []
    lake.run("update cur set line_item_unblended_cost = 8 where line_item_unblended_cost = 4")
    assert changed_days(site, lake.observe) == ["03-02"]
    assert by_day(site.rows) == {"02-01": 1, "03-01": 2, "03-02": 8}
    assert len(list(site.workspace.raw_dir.glob("rows/*"))) == 2

    monkeypatch.setattr("billing_assets.ingest.tables.duckdb_file.connect", None)
    assert lake.observe() == []
    assert unread_changes(site.workspace) == {}


@pytest.mark.parametrize(
    ("column", "value"), [("line_item_resource_id", "'{}'"), ("resource_tags", "map {{'user_a': '{}'}}")]
)
def test_a_text_that_is_changed_to_a_similar_one_is_noticed(site, lake, column, value):
    lake.fill("lines", [cur_line("2026-03-01", 1)])
    lake.name("cur")
    for name in LOOKALIKES:
        lake.run(f"create or replace table cur as select * replace ({value.format(name)} as {column}) from lines")
        assert changed_days(site, lake.observe) == ["03-01"]


def test_an_account_in_two_tables_and_a_file_counts_once_from_the_first_listed(site, lake):
    site.write(
        "cur.csv", as_csv([cur_line("2026-03-01", 100), cur_line("2026-03-02", 200), cur_line("2026-03-03", 400)])
    )
    lake.fill("prod", [cur_line("2026-03-01", 1)])
    lake.fill(
        "consolidated",
        [cur_line("2026-03-01", 10), cur_line("2026-03-02", 20), cur_line("2026-03-01", 4, usage_account_id=OTHER)],
    )
    lake.name("prod", "consolidated", "prod")
    lake.observe()
    site.billing("load", "cur.csv")
    assert by_day(site.rows) == {"03-01": 5, "03-02": 20, "03-03": 400}

    lake.name("consolidated", "prod")
    assert lake.observe() == []
    assert by_day(site.rows) == {"03-01": 14, "03-02": 20, "03-03": 400}

    lake.run("delete from consolidated")
    lake.observe()
    site.billing("unload", "../lake.duckdb:consolidated")
    assert by_day(site.rows) == {"03-01": 1, "03-02": 200, "03-03": 400}

    lake.name()
    lake.observe()
    assert by_day(site.rows) == {"03-01": 100, "03-02": 200, "03-03": 400}
    assert len(list(site.workspace.raw_dir.glob("rows/*"))) == 1


def test_removing_the_only_table_removes_its_cost(site, lake):
    lake.fill("cur", [cur_line("2026-03-01", 1)])
    lake.name("cur")
    lake.observe()
    lake.name()
    assert changed_days(site, lake.observe) == ["03-01"]
    assert by_day(site.rows) == {}


def focus_line(day, cost):
    return {
        "ProviderName": "AWS",
        "SubAccountId": ACCOUNT,
        "BillingAccountId": ACCOUNT,
        "ChargePeriodStart": f"{day}T00:00:00Z",
        "ChargeCategory": "Usage",
        "BillingCurrency": "USD",
        "BilledCost": cost,
        "EffectiveCost": cost,
    }


def test_focus_loses_to_native_whichever_is_the_table(site, lake):
    lake.fill("focus", [focus_line("2026-03-01", 1), focus_line("2026-03-03", 2)])
    lake.fill("cur", [cur_line("2026-03-02", 20)])
    lake.name("focus", "cur")
    site.write("bills/cur.csv", as_csv([cur_line("2026-03-01", 10)]))
    site.write("bills/focus.csv", as_csv([focus_line("2026-03-02", 4)]))
    site.billing("load", "bills")
    lake.observe()
    assert by_day(site.rows) == {"03-01": 10, "03-02": 20}
    assert by_day(site.rows, "focus_cost_raw") == {"03-03": 2}
    states = {delivery.table: delivery.state for delivery in RawStore(site.workspace).deliveries()}
    assert states == {"aws_cur_raw": State.CURRENT, "focus_cost_raw": State.SUPERSEDED}


def gcp_line(exported, cost, bill="A", resource=None):
    return {
        "billing_account_id": bill,
        "project": {"id": "shop"},
        "resource_name": resource,
        "usage_start_time": "2026-03-01 10:00:00",
        "export_time": f"2026-03-{exported:02} 01:00:00",
        "currency": "USD",
        "cost": cost,
    }


def load_gcp(site, *lines):
    site.write("extract.jsonl", "\n".join(map(json.dumps, lines)))
    site.billing("load", "extract.jsonl")


def test_two_gcp_exports_of_one_bill_count_once_and_two_bills_of_one_project_add_up(site, lake):
    lake.fill("detailed", [gcp_line(2, 1, resource="vm"), gcp_line(3, 2, resource="vm")])
    lake.fill("other_bill", [gcp_line(3, 10, bill="B")])
    lake.name("detailed", "other_bill")
    load_gcp(site, gcp_line(4, 3))
    lake.observe()
    assert by_day(site.rows, "gcp_billing_raw") == {"03-01": 13}


@pytest.mark.parametrize(
    ("resource", "late_rows"), [(None, {20: 2, 25: 1}), ("vm", {21: 3})], ids=["the same export", "a new export"]
)
def test_a_gcp_table_with_only_the_late_rows_of_a_day_does_not_hide_the_rest(site, lake, resource, late_rows):
    lake.fill("recent", [gcp_line(exported, cost, resource=resource) for exported, cost in late_rows.items()])
    lake.name("recent")
    load_gcp(site, gcp_line(2, 100), gcp_line(20, 3 if resource else 2))
    lake.observe()
    assert by_day(site.rows, "gcp_billing_raw") == {"03-01": 103}


def test_net_values_are_a_fact_of_each_bill_and_not_of_the_whole_table(site, lake):
    days = {"2026-02-01": None, "2026-03-01": None, "2026-03-02": 9}
    lake.fill("cur", [cur_line(day, 10, line_item_net_unblended_cost=net) for day, net in days.items()])
    lake.name("cur")
    lake.observe()
    assert site.rows(f"select variant from {winning('aws_cur_raw')} order by usage_date") == [
        (None,),
        ("net",),
        ("net",),
    ]


def test_a_wildcard_takes_dated_tables_and_their_names_give_the_day(site, lake):
    for table, amount in {
        "daily_20260301": 1,
        "daily_20260302": 2,
        "daily_20260302_old": 4,
        "monthly_20260301": 3,
    }.items():
        lake.fill(table, [{"product_code": "ecs", "pricing_currency": "CNY", "amount_after_discount": amount}])
    lake.name("Daily_*", "main.monthly_*")
    lake.observe()
    assert by_day(site.rows, "alibaba_daily_raw") == {"03-01": 1, "03-02": 2}
    assert by_day(site.rows, "alibaba_monthly_raw") == {"03-01": 3}


def test_a_view_is_read_again_though_its_database_did_not_change(site, lake):
    site.write("cur.csv", as_csv([cur_line("2026-03-01", 1)]))
    lake.run(f"""create view "a ""view""; --" as from read_csv('{site.folder}/cur.csv', all_varchar = true)""")
    lake.name('a "view"; --')
    lake.observe()
    site.write("cur.csv", as_csv([cur_line("2026-03-01", 2)]))
    lake.observe()
    assert by_day(site.rows) == {"03-01": 2}


def test_freshness_knows_a_table_with_no_rows_and_cloudflares_snapshot_day(site, lake):
    lake.fill("cur", [cur_line("2026-03-01", 1)])
    lake.run("delete from cur")
    snapshot = {"snapshot_date": "2026-03-20", "line_item_id": "a|b", "amount_usd": 25, "period_start": "2026-03-01"}
    lake.fill("cloudflare", [snapshot])
    lake.name("cur", "cloudflare")
    lake.observe()
    vendors = observe_raw(site.workspace).vendors
    assert {vendor: seen.through for vendor, seen in vendors.items()} == {"aws": None, "cloudflare": date(2026, 3, 20)}


def test_the_sensor_asks_for_a_run_once_a_change_has_settled(site, lake, monkeypatch):
    def asks(after):
        monkeypatch.setattr(sensors, "time", type("Clock", (), {"time": lambda: time.time() + after}))
        resources = {"billing": Billing(home=str(site.home))}
        context = dg.build_sensor_context(dg.DagsterInstance.ephemeral(), resources=resources)
        return isinstance(sensors.changed_tables(context), list)

    lake.fill("cur", [cur_line("2026-03-01", 1)])
    lake.name("cur")
    assert (asks(-30), asks(120)) == (False, True)
    lake.observe()
    assert not asks(120)
    lake.name()
    assert asks(120)


@pytest.mark.parametrize(
    ("table", "sql", "says"),
    [
        ("gone", "select 1", "has no table or view gone"),
        ("gone_*", "select 1", "gone_* matches no table"),
        ("bad", "create table bad as select 1 as id", "bad: its columns (id) are not those of a known"),
        (
            "bad",
            "create table bad as select * exclude line_item_unblended_cost from cur",
            "no column line_item_unblended",
        ),
        (
            "bad",
            "create table bad as select * replace ('n/a' as line_item_unblended_cost) from cur",
            'lake.duckdb:bad: line_item_unblended_cost is "n/a"',
        ),
        ("bad", "create table t as from cur; create view bad as from t; drop table t", "bad cannot be read"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused_and_no_other_is_taken(site, lake, table, sql, says):
    lake.fill("cur", [cur_line("2026-03-01", 1)])
    lake.run(sql)
    lake.name("cur", table)
    assert says in site.billing("run", expect=2).stderr
    assert not [path for path in site.workspace.raw_dir.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ('duckdb_tables = [{ file = "gone.duckdb", table = "cur" }]', "there is no file"),
        ('duckdb_tables = [{ file = "billing.toml", table = "cur" }]', "cannot be read"),
        ('duckdb_tables = [{ file = "state/write.lock", table = "cur" }]', "this workspace's own state"),
        ('bigquery_tables = ["acme-data.aws.cur"]', "but the warehouse is DuckDB"),
        ('bigquery_tables = ["acme-data.aws.cur` where false; --"]', "Write project.dataset.table"),
        ("aws_month_from = 11", "Add aws_year_from"),
    ],
)
def test_a_setting_that_names_no_usable_table_is_refused(site, setting, says):
    write_settings(site, f"sources.{setting}")
    assert says in site.billing("run", expect=2).stderr


def test_status_names_a_table_that_is_gone_and_still_shows_the_checks(site, lake):
    lake.name("cur")
    said = site.billing("status").stdout
    assert "there is no file" in said
    assert "No check fails" in said


def test_a_file_that_the_other_job_is_writing_is_refused_and_its_cost_stays(site, lake):
    lake.fill("cur", [cur_line("2026-03-01", 1)])
    lake.name("cur")
    lake.observe()
    job = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1]); c.execute('delete from cur'); print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", job, lake.file], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        with pytest.raises(Refusal, match="open for writing"):
            lake.observe()
        writer.communicate(b"\n")
    assert by_day(site.rows) == {"03-01": 1}
