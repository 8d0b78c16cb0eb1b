import shutil
import subprocess
import sys

import dagster as dg
import duckdb

from billing_assets.defs.instance import open_instance
from billing_assets_tests.support import as_csv, cur_line

BY_APP = "select app, sum(cost_usd) from billing_marts.fct_cost_monthly group by app order by app"


def test_a_run_with_nothing_to_do_says_so_without_dagster(built):
    script = (
        "import sys, atexit; atexit.register(lambda: print('dagster' in sys.modules)); import billing_assets.__main__"
    )
    done = subprocess.run([sys.executable, "-c", script, "run", "--home", built.home], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["Nothing to do: every day is up to date.", "False"]


def test_the_run_is_recorded_with_each_days_rows_cost_and_checks(built):
    key = dg.AssetKey(["billing_attrib", "fact_cost_attributed"])
    with open_instance(built.workspace) as instance:
        [run] = instance.get_runs()
        made = [record.asset_materialization for record in instance.fetch_materializations(key, limit=9).records]
        history = instance.event_log_storage.get_asset_check_execution_history(
            dg.AssetCheckKey(key, "assert_cost_is_covered"), limit=9
        )
    assert run.is_success
    assert {
        m.partition: (m.metadata["dagster/partition_row_count"].value, m.metadata["cost_usd"].value) for m in made
    } == {
        "2026-03-01": (1, 100),
        "2026-03-02": (1, 200),
        "2026-03-03": (1, 400),
    }
    assert {record.partition: record.evaluation.passed for record in history} == dict.fromkeys(
        ["2026-03-01", "2026-03-02", "2026-03-03", None], False
    )


def test_a_rule_edit_reads_no_raw_rows_and_open_readers_do_not_stop_it(built):
    for rows in built.workspace.raw_dir.rglob("*.parquet"):
        with duckdb.connect() as connection:
            if "line_item_unblended_cost" in connection.read_parquet(str(rows)).columns:
                connection.execute(f"copy (from '{rows}' limit 0) to '{rows}.empty' (format parquet)")
                shutil.move(f"{rows}.empty", rows)
    built.configure("dim_cost_allocation_rules.csv", "r,1,aws,resource_id,vm,,web,,2026-03-02,")
    hold = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); sys.stdin.read()"
    warehouse = built.workspace.state_dir / "warehouse" / "billing.duckdb"

    with subprocess.Popen(
        [sys.executable, "-c", hold, warehouse], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as reader:
        reader.stdout.readline()
        output = built.billing("run").output

    assert "Building 2 days: 2026-03-02 to 2026-03-03" in output
    assert built.value("select count(*) from billing_raw.aws_cur_raw") == 0
    assert built.rows(BY_APP) == [("unknown", 100), ("web", 600)]


def test_a_dashboard_that_stays_open_sees_a_restatement_with_its_emptied_day(site):
    site.billing("run")
    site.write("a.csv", as_csv([cur_line(f"2026-03-0{day}", day) for day in (1, 2, 3)]))
    site.write("b.csv", as_csv([cur_line("2026-03-01", 10), cur_line("2026-03-03", 30), cur_line("2026-03-31", 50)]))
    days = "select day(usage_date), cost_usd from billing_marts.fct_cost_daily order by 1"
    in_progress = "select is_month_in_progress from billing_marts.fct_cost_monthly"

    with duckdb.connect(site.workspace.state_dir / "marts.duckdb", read_only=True) as dashboard:
        assert dashboard.sql(days).fetchall() == []
        site.billing("run", "a.csv")
        assert dashboard.sql(days).fetchall() == [(1, 1), (2, 2), (3, 3)]
        assert site.value(in_progress)
        site.billing("run", "b.csv")
        assert dashboard.sql(days).fetchall() == [(1, 10), (3, 30), (31, 50)]
        assert not site.value(in_progress)


def test_bad_configuration_is_refused_before_anything_is_loaded(built):
    built.write("april.csv", as_csv([cur_line("2026-04-01", 1)]))
    built.configure("dim_cost_allocation_rules.csv", "r,1,aws,resorce_id,vm,,web,,,")

    assert "resorce_id" in built.billing("run", "april.csv", expect=2).stderr
    assert built.value("select count(*) from billing_raw.aws_cur_raw") == 3


def test_a_backwards_or_mistyped_range_is_refused(site):
    assert "Swap" in site.billing("run", "--from", "2026-03-02", "--to", "2026-03-01", expect=2).stderr
    assert "YYYY-MM-DD" in site.billing("run", "--from", "03/04/2026", expect=2).stderr
