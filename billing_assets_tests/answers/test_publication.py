"""The published marts, as dashboards and `billing query` find them. The tables are made by hand, without dbt."""

import shutil
from datetime import date

import duckdb
import pytest

from billing_assets.warehouse import open_warehouse
from billing_assets_tests.support import Site

TOTAL = "select sum(usd) from billing_marts.cost"


def execute(site, sql):
    file = open_warehouse(site.workspace).file
    file.parent.mkdir(exist_ok=True)
    with duckdb.connect(file) as connection:
        connection.execute(f"create schema if not exists billing_marts; {sql}")


def publish_cost(site, usd):
    execute(site, f"create or replace table billing_marts.cost as select date '2026-03-01' as day, {usd} as usd")
    open_warehouse(site.workspace).publish({"cost": "day"}, [date(2026, 3, 1)])


def database(site):
    return site.home / "state" / "marts.duckdb"


def on_dashboard(site, sql=TOTAL):
    with duckdb.connect(database(site), read_only=True) as dashboard:
        return dashboard.sql(sql).fetchall()


@pytest.fixture
def original(tmp_path):
    site = Site.create(tmp_path / "original")
    publish_cost(site, 100)
    return site


def test_a_copy_keeps_its_own_numbers_when_the_original_moves_on(original, tmp_path):
    copy = original.copy_to(tmp_path / "copy")
    publish_cost(original, 7)
    assert (on_dashboard(copy), on_dashboard(original)) == ([(100,)], [(7,)])


@pytest.mark.parametrize("name", ["moved", "it's [2026] *"])
def test_a_moved_workspace_answers_at_once_and_an_open_dashboard_sees_its_next_run(original, tmp_path, name):
    moved = Site(original.folder.rename(tmp_path / name))
    with duckdb.connect(database(moved), read_only=True) as dashboard:
        assert dashboard.sql(TOTAL).fetchall() == [(100,)]
        publish_cost(moved, 7)
        assert dashboard.sql(TOTAL).fetchall() == [(7,)]


def test_the_file_can_be_opened_by_a_relative_path_or_a_link(original, tmp_path, monkeypatch):
    copy = original.copy_to(tmp_path / "copy")
    publish_cost(original, 7)
    (tmp_path / "link.duckdb").symlink_to(database(copy))
    monkeypatch.chdir(database(copy).parent)
    for path in ("marts.duckdb", tmp_path / "link.duckdb"):
        with duckdb.connect(path, read_only=True) as dashboard:
            assert dashboard.sql(TOTAL).fetchall() == [(100,)]


def test_a_copy_that_followed_the_links_can_publish(original, tmp_path):
    copy = Site(shutil.copytree(original.folder, tmp_path / "copy", symlinks=False))
    publish_cost(copy, 7)
    assert on_dashboard(copy) == [(7,)]


def test_an_attached_file_answers_where_it_was_written(original):
    with duckdb.connect() as notebook:
        notebook.execute(f"attach '{database(original)}' as bills (read_only)")
        assert notebook.sql("select usd from bills.billing_marts.cost").fetchall() == [(100,)]


@pytest.mark.parametrize("beside_the_original", [False, True])
def test_an_attached_copy_fails_rather_than_show_the_originals_numbers(original, tmp_path, beside_the_original):
    copy = original.copy_to(tmp_path / "copy")
    with duckdb.connect(database(original) if beside_the_original else ":memory:") as notebook:
        notebook.execute(f"attach '{database(copy)}' as bills (read_only)")
        for selected in ("usd", "count(*)", "max(day)"):
            with pytest.raises(duckdb.Error, match="of one workspace directly"):
                notebook.sql(f"select {selected} from bills.billing_marts.cost").fetchall()


def test_a_mart_that_left_the_project_leaves_with_the_next_whole_publication(original):
    tables = "select table_name from information_schema.tables order by 1"
    execute(original, "create table billing_marts.mine as select 1 as usd")
    open_warehouse(original.workspace).publish({"mine": None}, months=())
    assert on_dashboard(original, tables) == [("cost",), ("mine",)]
    open_warehouse(original.workspace).publish({"cost": "day"}, months=None)
    assert on_dashboard(original, tables) == [("cost",)]


@pytest.mark.parametrize("name", ["order", "Team Cost", "a-b.c/d [e]", 'it\'s "ours"'])
def test_a_users_mart_may_have_any_name(site, name):
    table = 'billing_marts."{}"'.format(name.replace('"', '""'))
    execute(site, f"create table {table} as select date '2026-03-01' as \"from\", 5 as usd")
    open_warehouse(site.workspace).publish({name: "from"}, months=None)
    execute(site, f"delete from {table}")
    assert site.rows(f"select usd from {table}") == on_dashboard(site, f"select usd from {table}") == [(5,)]


@pytest.mark.parametrize("schema", ["finance", '"My Team"', "main"])
def test_a_query_finds_tables_in_any_schema(site, schema):
    execute(site, f"create schema if not exists {schema}; create table {schema}.mine as select 5 as usd")
    assert site.rows(f"select usd from {schema}.mine") == [(5,)]
