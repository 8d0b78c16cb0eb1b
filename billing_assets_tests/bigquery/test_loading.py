"""The raw tables hold each winning part exactly once, whatever happened to an earlier load."""

from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from google.api_core.exceptions import Cancelled
from google.cloud import bigquery

from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.warehouse import open_warehouse
from billing_assets.warehouse.bigquery import loading
from billing_assets.warehouse.bigquery.session import Session
from billing_assets.warehouse.bigquery.sizes import Partition
from billing_assets_tests.bigquery.emulator import client_of
from billing_assets_tests.support import as_csv, cur_line

TABLE = "billing_raw.aws_cur_raw"
WINNING_SQL = f"""
    select sum(line_item_unblended_cost) from {TABLE} inner join billing_raw.winning_slices using (part_id, usage_date)
"""


class Crash(BaseException):
    pass


@pytest.fixture
def site(cloud_site):
    cloud_site.billing("deploy")
    for name, costs in {"first.csv": (1, 2), "second.csv": (10, 20, 40)}.items():
        lines = [cur_line(date(2026, 3, 1) + timedelta(days=day), cost) for day, cost in enumerate(costs)]
        cloud_site.write(name, as_csv(lines))
    return cloud_site


def held(site):
    """The rows in the table, and the cost of those that count."""
    return site.value(f"select count(*) from {TABLE}"), site.value(WINNING_SQL)


def sync(site):
    open_warehouse(site.workspace).sync_raw(RawStore(site.workspace).files())


def steps(site):
    with client_of(site) as client:
        return [job.labels.get("step") for job in client.list_jobs(max_results=1000)]


def test_raw_tables_are_partitioned_and_typed(site):
    site.billing("load", "first.csv")
    with client_of(site) as client:
        aws, gcp = client.get_table(TABLE), client.get_table("billing_raw.gcp_billing_raw")
    assert aws.time_partitioning.field == "usage_date"
    types = {field.name: field.field_type for field in [*aws.schema, *gcp.schema]}
    names = ("line_item_unblended_cost", "currency_conversion_rate", "line_item_usage_start_date", "usage_date")
    assert [types[name] for name in names] == ["NUMERIC", "BIGNUMERIC", "TIMESTAMP", "DATE"]


def test_a_superseded_part_goes_and_comes_back_with_an_unload_and_nothing_is_scanned_whole(site):
    site.billing("load", "first.csv")
    site.billing("load", "second.csv")
    sync(site)
    assert held(site) == (3, 70)
    site.billing("unload", "second.csv")
    assert held(site) == (2, 3)
    assert "recount" not in steps(site)


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("table", ["aws_cur_raw", "winning_slices"])
def test_a_crash_leaves_the_old_or_the_new_total_and_the_next_sync_finishes(site, monkeypatch, table, moment):
    site.billing("load", "first.csv")
    start_load = Session.start_load

    def crashing(session, parquet, name, *rest):
        if name != table or moment == "after":
            job = start_load(session, parquet, name, *rest)
        if name == table:
            raise Crash
        return job

    with monkeypatch.context() as patch, pytest.raises(Crash):  # noqa: PT012
        patch.setattr(Session, "start_load", crashing)
        site.billing("load", "second.csv")
    assert site.value(WINNING_SQL) == (70 if (table, moment) == ("winning_slices", "after") else 3)
    sync(site)
    assert held(site) == (3, 70)


def test_a_job_that_outlives_its_process_is_awaited_and_not_repeated(site, monkeypatch, tmp_path):
    start_load, get_job, running = Session.start_load, bigquery.Client.get_job, []

    def leave_running(session, parquet, *rest):
        parquet.seek(0)
        (tmp_path / "upload").write_bytes(parquet.read())
        running.append(rest)
        raise Crash

    def finish_now():
        with open_warehouse(site.workspace).session() as session, (tmp_path / "upload").open("rb") as parquet:
            while running:
                start_load(session, parquet, *running.pop()).result()

    with monkeypatch.context() as patch, pytest.raises(Crash):  # noqa: PT012
        patch.setattr(Session, "start_load", leave_running)
        site.billing("load", "second.csv")
    job_id = running[0][-1]

    def finishing_when_asked(client, asked, *rest, **options):
        if asked == job_id:
            finish_now()
        return get_job(client, asked, *rest, **options)

    monkeypatch.setattr(bigquery.Client, "get_job", finishing_when_asked)
    sync(site)
    finish_now()
    assert held(site) == (3, 70)


@pytest.mark.parametrize(
    "damage",
    [
        f"insert into {TABLE} select * from {TABLE}",
        f"delete from {TABLE} where usage_date = '2026-03-02'",
        f"drop table {TABLE}",
    ],
    ids=["doubled", "thinned", "dropped"],
)
def test_a_raw_table_that_someone_changed_is_put_right(site, damage):
    site.billing("load", "second.csv")
    with client_of(site) as client:
        client.query(damage).result()
    sync(site)
    assert held(site) == (3, 70)


def test_an_earlier_releases_tables_gain_their_new_columns(site, release):
    site.billing("load", site.write("blue.csv", as_csv([cur_line("2026-03-01", 1, colour="blue")])))
    with client_of(site) as client:
        slices = "billing_raw.winning_slices"
        client.query(f"create or replace table {slices} as select * except (division) from {slices}").result()
    release(new_column="colour")
    site.billing("load", site.write("red.csv", as_csv([cur_line("2026-04-01", 2, colour="red")])))
    assert site.rows(f"select colour from {TABLE} order by usage_date") == [("blue",), ("red",)]
    assert len(site.rows(f"select division from {slices}")) == 2
    assert held(site) == (2, 3)


def test_lost_notes_double_nothing(site):
    site.billing("load", "second.csv")
    [notes] = (site.workspace.state_dir / "warehouse").glob("bigquery-*.json")
    notes.unlink()
    sync(site)
    assert held(site) == (3, 70)


def test_more_days_than_one_job_may_touch_take_several(site, monkeypatch):
    monkeypatch.setattr(loading, "MOST_PARTITIONS_PER_JOB", 2)
    site.billing("load", "second.csv")
    assert held(site) == (3, 70)
    assert steps(site).count("load") == 3  # two for the rows, and one for the winners
    site.billing("unload", "second.csv")
    assert held(site) == (0, None)
    assert steps(site).count("prune") == 2


def test_large_parts_are_uploaded_one_by_one_and_a_crash_keeps_those_that_arrived(site, monkeypatch):
    site.write("april.csv", as_csv([cur_line("2026-04-01", 100)]))
    monkeypatch.setattr(loading, "BYTES_PER_UPLOAD", 1)
    start_load, uploads = Session.start_load, []

    def crash_in_the_second(session, parquet, name, *rest):
        uploads.append(name)
        if uploads == ["aws_cur_raw"] * 2:
            raise Crash
        return start_load(session, parquet, name, *rest)

    monkeypatch.setattr(Session, "start_load", crash_in_the_second)
    with pytest.raises(Crash):
        site.billing("load", "second.csv", "april.csv")
    sync(site)
    assert held(site) == (4, 170)
    assert uploads == ["aws_cur_raw"] * 3 + ["winning_slices"]


def test_a_delete_above_the_cap_is_divided_by_the_size_of_its_days(site, monkeypatch):
    site.billing("load", "second.csv")
    days = [Partition("aws_cur_raw", date(2026, 3, day), 1, 70 * 2**30) for day in (1, 2, 3)]
    monkeypatch.setattr(bigquery.Table, "num_bytes", 210 * 2**30)
    monkeypatch.setattr(loading, "partitions_in", lambda *_: days)
    site.billing("unload", "second.csv")
    assert held(site) == (0, None)
    assert steps(site).count("prune") == 2


def test_a_killed_runs_jobs_are_cancelled_and_awaited_before_anything_is_written(site, monkeypatch):
    events = []

    def job(name, **labels):
        def result():
            events.append(f"awaited {name}")
            raise Cancelled("Job execution was cancelled")

        cancel = lambda: events.append(f"cancelled {name}")  # noqa: E731
        return SimpleNamespace(job_id=name, labels=labels, state="DONE", cancel=cancel, result=result)

    ours = {"tool": "billing-assets"}
    jobs = {
        "pending": [job("merge", **ours, step="fct_cost_daily")],
        "running": [job("publish", **ours, step="publish"), job("reader", **ours, step="query"), job("foreign")],
    }
    start_load = Session.start_load
    monkeypatch.setattr(bigquery.Client, "list_jobs", lambda _, state_filter: jobs[state_filter])
    monkeypatch.setattr(Session, "start_load", lambda *given: events.append("wrote") or start_load(*given))
    sync(site)
    assert events == ["cancelled merge", "cancelled publish", "awaited merge", "awaited publish", "wrote"]
