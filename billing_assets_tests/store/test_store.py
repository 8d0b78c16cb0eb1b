"""Walking, unloading, retention and the files of the store."""

import json
import os
from datetime import UTC, date, datetime

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.store import winners
from billing_assets.ingest.store.reach import reach_of_load
from billing_assets.ingest.store.report import Outcome
from billing_assets_tests.store.bills import LAB, cur, joined


def test_a_folder_is_walked_without_the_workspaces_own_files_or_loops(desk):
    desk.deliver({"home/bills/a.csv": cur({1: 1})})
    desk.write({"home/config/people.csv": "name,age\n", "home/README.md": "Bills", "home/.part.csv": cur({2: 2})})
    (desk.root / "home/bills/loop").symlink_to(desk.root / "home")
    report = desk.load("home")
    assert [entry.files for entry in report.entries] == [(f"{desk.root}/home/bills/a.csv",)]
    assert {file.label.rsplit("/", 1)[1] for file in report.skipped} == {"README.md", ".part.csv", "loop"}


@pytest.mark.parametrize("name", ["README.md", "absent.csv", "bad.csv"])
def test_one_bad_path_stops_the_good_one_beside_it(desk, name):
    desk.deliver({"first.csv": cur({1: 1})})
    before = desk.stored_files()
    desk.write({"good.csv": cur({2: 2}), "README.md": "Bills", "bad.csv": cur({3: "three"})})
    with pytest.raises(Refusal, match=name):
        desk.load("good.csv", name)
    assert desk.stored_files() == before
    assert desk.days() == {1: 1}


def test_unchanged_files_are_not_opened_again(desk, monkeypatch):
    desk.deliver({"in/a.csv": cur({1: 1}), "in/cur-1.csv": cur({1: 2}, LAB)})
    monkeypatch.setattr("billing_assets.ingest.files.sources.recognise", pytest.fail)
    assert {entry.outcome for entry in desk.load("in").entries} == {Outcome.KNOWN}


def test_a_rewrite_is_seen_though_size_and_modification_time_are_the_same(desk):
    desk.deliver({"a.csv": cur({1: 1})})
    status = (desk.root / "a.csv").stat()
    desk.write({"a.csv": cur({1: 2})})
    os.utime(desk.root / "a.csv", ns=(status.st_atime_ns, status.st_mtime_ns))
    desk.load("a.csv")
    assert desk.total() == 2


def test_a_file_that_grows_while_it_is_read_is_refused(desk, monkeypatch):
    monkeypatch.setattr(
        "billing_assets.ingest.files.parts.conform", lambda *_: desk.write({"a.csv": cur({1: 1, 2: 2})})
    )
    with pytest.raises(Refusal, match=r"a\.csv changed while"):
        desk.deliver({"a.csv": cur({1: 1})})


def test_the_original_is_kept_apart_from_the_users_file(desk):
    desk.deliver({"a.csv": cur({1: 1})})
    desk.write({"a.csv": "overwritten"})
    assert [path.read_text() for path in desk.workspace.raw_dir.glob("originals/*.csv")] == [cur({1: 1})]


def test_a_store_of_a_newer_format_is_refused(desk):
    desk.write({"home/state/raw/catalog.json": json.dumps({"format_version": 99})})
    with pytest.raises(Refusal, match="format version 99"):
        desk.deliver({"a.csv": cur({1: 1})})


def test_a_damaged_catalog_is_refused_and_nothing_is_swept(desk):
    desk.deliver({"a.csv": cur({1: 1})})
    before = desk.stored_files()
    desk.write({"home/state/raw/catalog.json": "{"})
    with pytest.raises(Refusal, match="damaged"):
        desk.load("a.csv")
    assert desk.stored_files() == before


def test_a_lost_catalog_is_refused_and_nothing_is_swept(desk):
    desk.deliver({"a.csv": cur({1: 1})})
    (desk.workspace.raw_dir / "catalog.json").unlink()
    before = desk.stored_files()
    with pytest.raises(Refusal, match=r"catalog\.json is missing"):
        desk.deliver({"b.csv": cur({2: 2})})
    assert desk.stored_files() == before


def test_after_an_unload_the_one_before_counts_until_the_user_loads_it_again(desk):
    desk.deliver({"a.csv": cur({1: 1})})
    [wrong] = desk.deliver({"b.csv": cur({1: 10, 2: 20})}).taken
    report = desk.store.unload(wrong.id)
    assert [delivery.name for delivery in report.restored] == [str(desk.root / "a.csv")]
    assert report.emptied_days == [date(2026, 3, 2)]
    assert desk.load("b.csv", is_watching=True).entries[0].outcome is Outcome.LEFT_OUT
    assert desk.days() == {1: 1}
    desk.load("b.csv")
    assert desk.days() == {1: 10, 2: 20}


def test_unloading_the_only_delivery_empties_the_store(desk):
    desk.deliver({"a.csv": cur({1: 1})})
    desk.store.unload("a.csv")
    assert desk.store.day_digests() == {}
    assert desk.stored_files() == ["catalog.json"]


@pytest.mark.parametrize(("name", "message"), [("bill.csv", "fits several"), ("", "No loaded delivery")])
def test_an_unclear_unload_is_refused(desk, name, message):
    desk.deliver({"a/bill.csv": cur({1: 1}), "b/bill.csv": cur({2: 2})})
    with pytest.raises(Refusal, match=message):
        desk.store.unload(name)


def test_superseded_deliveries_are_pruned_but_still_known(desk):
    desk.keep(1)
    for amount in (1, 2, 3):
        desk.deliver({f"v{amount}.csv": cur({1: amount})})
    assert sum(file.startswith(("originals", "rows")) for file in desk.stored_files()) == 4
    assert desk.deliver({"renamed.csv": cur({1: 1})}).taken == []
    assert desk.total() == 3


def test_a_delivery_that_only_empties_a_day_is_not_pruned(desk):
    desk.keep(0)
    bills = {"a": {1: 1, 3: 3}, "b": {2: 20, 4: 40}, "c": {4: 400}, "d": {2: 200}}
    for hour, (name, bill) in enumerate(bills.items()):
        desk.deliver({f"{name}.csv": cur(bill)}, exported_at=datetime(2026, 4, 1, hour, tzinfo=UTC))
    desk.deliver({"lab.csv": cur({9: 9}, LAB)})
    assert desk.days() == {1: 1, 2: 200, 4: 400, 9: 9}


def test_pruned_deliveries_return_to_their_old_places_after_an_unload(desk):
    desk.keep(0)
    for name, amount in (("z", 1), ("y", 2), ("x", 3)):
        desk.deliver({f"in/{name}.csv": cur({1: amount})})
    report = desk.store.unload("x.csv")
    assert (report.emptied_days, len(report.pruned)) == ([date(2026, 3, 1)], 2)
    desk.load("in", is_watching=True)
    assert desk.total() == 2


def test_a_load_compares_only_the_months_that_it_can_change(desk, monkeypatch):
    def reach_of(files):
        reaches = []
        monkeypatch.setattr(
            winners, "reach_of_load", lambda change: reaches.append(reach_of_load(change)) or reaches[0]
        )
        desk.deliver(files)
        return sorted(month.month for month in reaches[0].months)

    desk.keep(0)
    desk.deliver({"jan.csv": cur({1: 1}, month=1), "feb.csv": joined(cur({9: 2}, month=1), cur({1: 4}, month=2))})
    desk.deliver({"mar.csv": joined(cur({9: 8}, month=2), cur({1: 16}))})
    january = desk.store.day_digests()[date(2026, 1, 1)]

    assert reach_of({"apr.csv": cur({1: 32}, month=4)}) == [4]
    assert reach_of({"mar again.csv": cur({1: 17})}) == [2, 3]
    assert desk.totals("month(usage_date)") == {1: 3, 2: 12, 3: 17, 4: 32}
    assert desk.store.day_digests()[date(2026, 1, 1)] == january
    assert {delivery.state for delivery in desk.store.deliveries()} == {"current"}


def test_a_watcher_can_leave_files_for_later(desk):
    desk.deliver({"in/done.csv": cur({1: 1}), "in/growing.csv": cur({2: 2})}, only={desk.root / "in/done.csv"})
    assert desk.days() == {1: 1}
