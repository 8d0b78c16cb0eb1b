import os
import shutil
import subprocess
import sys

import duckdb
import pytest

from billing_assets_tests.support import as_csv, cur_line

BY_APP = "select app, sum(cost_usd) from billing_marts.fct_cost_monthly group by app order by app"


def test_a_run_with_nothing_to_do_says_so_without_dagster(built):
    script = (
        "import sys, atexit; atexit.register(lambda: print('dagster' in sys.modules)); import billing_assets.__main__"
    )
    done = subprocess.run([sys.executable, "-c", script, "run", "--home", built.home], capture_output=True, text=True)
    said = done.stdout.splitlines()
    assert (said[0], said[-1]) == ("Nothing to do: every day is up to date.", "False")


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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_run_needs_no_home_folder(site):
    """A file stands in for a read-only folder, which would not stop root."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    environment["HOME"] = str(site.write("no-folder", ""))
    bill = site.write("a.csv", as_csv([cur_line("2026-03-01", 5)]))
    done = subprocess.run(site.command("run", bill), env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert site.rows(BY_APP) == [("unknown", 5)]


def test_a_backwards_or_mistyped_range_is_refused(site):
    assert "Swap" in site.billing("run", "--from", "2026-03-02", "--to", "2026-03-01", expect=2).stderr
    assert "YYYY-MM-DD" in site.billing("run", "--from", "03/04/2026", expect=2).stderr
