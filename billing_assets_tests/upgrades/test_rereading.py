"""Stored files are conformed again when a layout or the reader changes."""

import os
import shutil
import subprocess
import sys
from datetime import date

import duckdb
import pyarrow as pa
import pytest

from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.ingest.store.versions import reader_digests
from billing_assets.ingest.tables.observe import observe
from billing_assets_tests.support import Site, as_csv, cur_line

WINNING = "billing_raw.aws_cur_raw inner join billing_raw.winning_slices using (part_id, usage_date, scope)"
ROWS = f"select source_row, line_item_unblended_cost, colour from {WINNING} order by usage_date"


@pytest.fixture
def store(site):
    lines = [cur_line("2026-03-02", 2, colour="", resource_id="n/a"), cur_line("2026-03-01", 1, colour="red")]
    site.write("march.csv", as_csv(lines))
    site.write("april.csv", as_csv([cur_line("2026-04-01", 4, colour="blue")]))
    site.billing("load", "march.csv", "april.csv")
    for name in ("march.csv", "april.csv"):
        (site.folder / name).unlink()
    return RawStore(site.workspace)


def test_a_new_column_is_filled_from_the_originals_before_a_load(site, store, release):
    release(new_column="colour")
    assert store.needs_upgrade()
    site.write("may.csv", as_csv([cur_line("2026-05-01", 8, colour="green")]))

    said = site.billing("load", "may.csv").output

    assert "Reading march.csv again" in said
    assert "(2 of 2)" in said
    assert site.rows(ROWS) == [(2, 1, "red"), (1, 2, None), (1, 4, "blue"), (1, 8, "green")]
    assert not store.needs_upgrade()


def test_only_files_whose_rows_come_out_otherwise_put_days_out_of_date(site, store, release):
    before = store.day_digests()
    release()
    assert store.needs_upgrade()
    store.upgrade()
    assert store.day_digests() == before

    release(nulls=("n/a",))
    store.upgrade()

    assert site.value(f"select count(line_item_resource_id) from {WINNING}") == 0
    assert {day.month for day, digest in store.day_digests().items() if digest != before[day]} == {3}


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda original: None, "march.csv, line 2: colour is empty"),
        (lambda original: original.unlink(), "is missing"),
        (lambda original: original.write_text(original.read_text().rsplit("\n", 2)[0]), "was changed or damaged"),
    ],
    ids=["refused", "missing", "cut off"],
)
def test_an_original_that_cannot_be_read_keeps_its_money_and_is_named(site, store, release, harm, cause):
    [original] = [file for file in site.workspace.raw_dir.glob("originals/*") if "red" in file.read_text()]
    harm(original)
    release(new_column="colour", required=("colour",))
    said = []

    store.upgrade(said.append)

    assert site.rows(ROWS) == [(2, 1, None), (1, 2, None), (1, 4, "blue")]
    [message] = store.unread_originals()
    assert message in said
    assert message.startswith("march.csv could not be read again")
    assert cause in message
    site.billing("unload", "march.csv")
    assert store.unread_originals() == []


def test_a_kill_at_any_step_of_the_commit_still_leaves_the_changed_days_out_of_date(site, store, release, monkeypatch):
    before, crashes, real_replace = store.day_digests(), [], os.replace
    release(nulls=("n/a",))

    def replace(source, target):
        real_replace(source, target)
        if "incoming" not in str(target):
            crashes.append(Site.create(site.folder / f"crash{len(crashes)}"))
            shutil.copytree(site.workspace.raw_dir, crashes[-1].workspace.raw_dir)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", lambda *paths: (replace if "/raw/" in str(paths[1]) else real_replace)(*paths))
        store.upgrade()

    assert len(crashes) > 4
    for crashed in crashes:
        observe(crashed.workspace)
        digests = RawStore(crashed.workspace).day_digests()
        assert [digests[day] == before[day] for day in (date(2026, 3, 2), date(2026, 4, 1))] == [False, True]


def test_the_copy_of_a_table_gets_a_new_column_from_the_table(site, release):
    with duckdb.connect(site.folder / "lake.duckdb") as lake:
        lake.from_arrow(pa.Table.from_pylist([cur_line("2026-02-01", 8, colour="red")])).create("cur")
    site.write("home/billing.toml", 'sources.duckdb_tables = [{ file = "../lake.duckdb", table = "cur" }]')
    observe(site.workspace)
    store = RawStore(site.workspace)
    before = store.day_digests()
    release()
    observe(site.workspace)
    assert store.day_digests() == before

    release(new_column="colour")
    store.upgrade()
    assert site.rows(ROWS) == [(1, 8, None)]
    observe(site.workspace)
    assert site.rows(ROWS) == [(1, 8, "red")]


def test_every_process_has_the_same_digests():
    code = "from billing_assets.ingest.store.versions import reader_digests; print(reader_digests())"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "1"}, text=True)
    assert printed.strip() == str(reader_digests())
