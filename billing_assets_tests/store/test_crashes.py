"""Whatever write a change dies at, the store is the old or the new one, and the next load mends the rest."""

import errno
import itertools
import os
import shutil

import duckdb
import pytest

from billing_assets.ingest.files import parts
from billing_assets.ingest.store.change import Change
from billing_assets_tests.store.bills import Desk, cur

WRITES = [(os, "replace"), (os, "fsync"), (os, "unlink"), (shutil, "copyfile"), (parts, "conform")]
OLD, NEW = {1: 1}, {1: 10, 2: 20}


def before_each_write(patch, action):
    def preceded(real):
        def write(*arguments, **options):
            action()
            return real(*arguments, **options)

        return write

    for owner, name in WRITES:
        patch.setattr(owner, name, preceded(getattr(owner, name)))


def assert_whole_and_recovers(crashed, bill, outcomes):
    outcome = crashed.days()
    assert outcome in outcomes
    crashed.load(bill)
    assert crashed.days() == NEW
    folders = [name.split("/")[0] for name in crashed.stored_files()]
    assert folders == ["catalog.json", "originals", "rows", "slices", "winners"]
    return outcomes.index(outcome)


@pytest.mark.parametrize("first", [OLD, {}], ids=["second load", "first load"])
def test_a_kill_at_any_write_leaves_the_old_or_the_new_store(desk, monkeypatch, first):
    """A copy of the folder just before a write is what `kill -9` would leave then."""
    desk.keep(0)
    if first:
        desk.deliver({"old.csv": cur(first)})
    states = {}

    def snapshot():
        files = {path: path.read_bytes() for path in desk.workspace.raw_dir.rglob("*") if path.is_file()}
        states[frozenset(files.items())] = files

    with monkeypatch.context() as patch:
        before_each_write(patch, snapshot)
        desk.deliver({"new.csv": cur(NEW)})
    snapshot()

    seen = set()
    for number, files in enumerate(states.values()):
        crashed = Desk(desk.root / f"crash{number}")
        crashed.keep(0)
        for path, content in files.items():
            copy = crashed.root / path.relative_to(desk.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
        seen.add(assert_whole_and_recovers(crashed, desk.root / "new.csv", [first, NEW]))
    assert seen == {0, 1}


def test_a_full_disk_at_any_write_leaves_the_old_or_the_new_store(desk, monkeypatch):
    desk.keep(0)
    desk.deliver({"old.csv": cur(OLD)})
    desk.write({"new.csv": cur(NEW)})
    seen = set()
    for good_writes in itertools.count():
        full = Desk(desk.root / f"full{good_writes}")
        shutil.copytree(desk.workspace.root, full.workspace.root, dirs_exist_ok=True)
        writes = itertools.count()

        def fail(writes=writes, limit=good_writes):
            if next(writes) >= limit:
                raise OSError(errno.ENOSPC, "No space left on device")

        try:
            with monkeypatch.context() as patch:
                before_each_write(patch, fail)
                full.load(desk.root / "new.csv")
            break
        except OSError:
            seen.add(assert_whole_and_recovers(full, desk.root / "new.csv", [OLD, NEW]))
    assert seen == {0, 1}


def test_a_disk_that_fills_inside_a_query_is_reported_as_such(desk, monkeypatch):
    def fail(*_, **__):
        raise duckdb.IOException("No space left on device")

    monkeypatch.setattr(Change, "run_sql", fail)
    with pytest.raises(OSError, match="No space"):
        desk.deliver({"a.csv": cur(OLD)})
    assert desk.stored_files() == []


def unreachable(*_):
    raise OSError("the warehouse is down")


def test_a_warehouse_that_cannot_be_written_stops_a_load_before_it_changes_anything(desk, warehouse):
    warehouse.check_access = unreachable
    with pytest.raises(OSError, match="down"):
        desk.deliver({"new.csv": cur(NEW)})
    assert desk.stored_files() == []


def test_pruned_files_stay_until_the_warehouse_has_let_go_of_them(desk, warehouse):
    desk.keep(0)
    desk.deliver({"old.csv": cur(OLD)})
    old_files = set(desk.stored_files())
    warehouse.sync_raw = unreachable
    with pytest.raises(OSError, match="down"):
        desk.deliver({"new.csv": cur(NEW)})
    assert old_files < set(desk.stored_files())
