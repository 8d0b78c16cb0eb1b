import os
import time
from concurrent.futures import ThreadPoolExecutor

import dagster as dg
import pytest

from billing_assets.build.staleness import Staleness
from billing_assets.defs import sensors
from billing_assets.defs.core import asset_graph_of
from billing_assets.defs.resources import Billing
from billing_assets.defs.runs import clear_dead_runs
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.warehouse import open_warehouse
from billing_assets.workspace.activity import is_alive
from billing_assets.workspace.lock import take_turn
from billing_assets_tests.operations.records import (
    bill,
    edit_ledger,
    ended_process,
    march,
    start_run,
)

HOUR = 3600
OUT_OF_DATE = "out_of_date_days"
Status = dg.DagsterRunStatus


@pytest.fixture
def asks(site, instance, monkeypatch):
    """Ticks a sensor some seconds after the last tick, and says whether it asked for a run."""
    cursors, clock = {}, [time.time()]
    graph = asset_graph_of(site.workspace)
    monkeypatch.setattr(sensors, "time", type("Clock", (), {"time": lambda: clock[0]}))

    def tick(sensor, after=HOUR):
        clock[0] += after
        resources = {"billing": Billing(home=str(site.home))}
        context = dg.build_sensor_context(instance, cursor=cursors.get(sensor), resources=resources)
        answer = (sensor if sensor is not OUT_OF_DATE else sensors.out_of_date_days(graph))(context)
        cursors[sensor] = context.cursor
        return isinstance(answer, list)

    return tick


def block_day(site, day):
    stale = Staleness.of(site.workspace, open_warehouse(site.workspace))
    edit_ledger(site, blocked={march(day): stale.signature(march(day))})


def test_a_new_workspace_starts_no_run(asks):
    assert not asks(sensors.watched_folder)
    assert not asks(OUT_OF_DATE)


def test_a_dropped_file_asks_for_one_run_and_is_not_loaded_by_the_tick(site, instance, asks):
    site.write("home/inbox/bill.csv", bill(1))
    assert not asks(sensors.watched_folder, after=0)
    assert asks(sensors.watched_folder)
    assert RawStore(site.workspace).deliveries() == []

    start_run(site, instance)
    site.billing("load", "home/inbox")
    assert not asks(sensors.watched_folder)
    assert not asks(OUT_OF_DATE)


def test_a_build_that_keeps_meeting_errors_is_tried_four_times_and_again_after_a_change(site, asks):
    site.billing("load", site.write("bill.csv", bill(1)))
    assert asks(OUT_OF_DATE)
    assert not asks(OUT_OF_DATE, after=60)
    assert [asks(OUT_OF_DATE) for _ in range(5)] == [True, True, True, False, False]

    site.billing("load", site.write("later.csv", bill(1, 2)))
    assert asks(OUT_OF_DATE, after=60)


def test_a_blocked_day_waits_for_its_inputs_to_change(site, asks):
    site.billing("load", site.write("bill.csv", bill(1)))
    block_day(site, 1)
    assert not asks(OUT_OF_DATE)
    site.configure("fx_rates.csv", "EUR,2026-03,1.1")
    assert asks(OUT_OF_DATE)


@pytest.mark.parametrize(("file", "text"), [("billing.toml", "tags = ["), ("config/fx_rates.csv", "a,b\n1,2\n")])
def test_broken_configuration_gets_one_run_once_the_editing_has_stopped(site, asks, file, text):
    site.write(f"home/{file}", text)
    assert not asks(OUT_OF_DATE, after=0)
    assert [asks(OUT_OF_DATE) for _ in range(3)] == [True, False, False]
    assert not asks(sensors.watched_folder)


def test_a_killed_run_is_failed_and_holds_nothing_up(site, instance, asks):
    site.billing("load", site.write("bill.csv", bill(1)))
    killed = start_run(site, instance, ended_process())
    assert asks(OUT_OF_DATE)
    assert instance.get_run_by_id(killed).status is Status.FAILURE


def test_other_peoples_runs_are_neither_failed_nor_waited_for(site, instance, asks):
    site.billing("load", site.write("bill.csv", bill(1)))
    theirs = start_run(None, instance, ended_process())
    assert asks(OUT_OF_DATE)
    assert instance.get_run_by_id(theirs).status is Status.STARTED


def test_runs_that_live_or_are_starting_are_left_alone(site, instance):
    runs = [start_run(site, instance, os.getpid()), start_run(site, instance)]
    clear_dead_runs(instance, site.workspace)
    assert [instance.get_run_by_id(run).status for run in runs] == [Status.STARTED, Status.STARTING]


def test_a_run_whose_process_is_out_of_sight_lives_while_the_lock_is_held(site, instance):
    elsewhere = start_run(site, instance, ended_process())
    with ThreadPoolExecutor(1) as other:
        turn = take_turn(site.workspace)
        other.submit(turn.__enter__).result()
        clear_dead_runs(instance, site.workspace)
        other.submit(turn.__exit__, None, None, None).result()
    assert instance.get_run_by_id(elsewhere).status is Status.STARTED


def test_a_reused_process_id_is_not_taken_for_the_old_process():
    assert not is_alive(os.getpid(), seen_at=0)
