import os
import time
from concurrent.futures import ThreadPoolExecutor

import dagster as dg
import pytest

from billing_assets.build.inputs import read_inputs
from billing_assets.build.ledger import read_ledger
from billing_assets.build.plan import signature
from billing_assets.defs import sensors
from billing_assets.defs.resources import Billing
from billing_assets.defs.runs import clear_dead_runs
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.monitoring.pending import forget_errors, pending_build
from billing_assets.warehouse import open_warehouse
from billing_assets.workspace.activity import is_alive
from billing_assets.workspace.lock import take_turn
from billing_assets_tests.operations.records import (
    CONTRACT,
    bill,
    edit_ledger,
    ended_process,
    finding,
    march,
    start_run,
)

HOUR = 3600
Status = dg.DagsterRunStatus


@pytest.fixture
def asks(site, instance, monkeypatch):
    """Ticks a sensor some seconds after the last tick, and says whether it asked for a run."""
    cursors, clock = {}, [time.time()]
    monkeypatch.setattr(sensors, "time", type("Clock", (), {"time": lambda: clock[0]}))

    def tick(sensor, after=HOUR):
        clock[0] += after
        resources = {"billing": Billing(home=str(site.home))}
        context = dg.build_sensor_context(instance, cursor=cursors.get(sensor.name), resources=resources)
        answer = sensor(context)
        cursors[sensor.name] = context.cursor
        return isinstance(answer, dg.RunRequest)

    return tick


def fail_days(site, *days, blocked=()):
    inputs = read_inputs(site.workspace)
    edit_ledger(
        site,
        failed={march(day): signature(march(day), inputs) for day in days},
        failed_without_days=signature(None, inputs),
        findings={CONTRACT: [finding("breach", day, "no currency", blocking=True) for day in blocked]},
    )


def test_a_new_workspace_starts_no_run(asks):
    assert not asks(sensors.watched_folder)
    assert not asks(sensors.out_of_date_days)


def test_a_dropped_file_asks_for_one_run_and_is_not_loaded_by_the_tick(site, instance, asks):
    site.write("home/inbox/bill.csv", bill(1))
    assert not asks(sensors.watched_folder, after=0)
    assert asks(sensors.watched_folder)
    assert RawStore(site.workspace).deliveries() == []

    start_run(instance)
    site.billing("load", "home/inbox")
    assert not asks(sensors.watched_folder)
    assert not asks(sensors.out_of_date_days)


def test_a_build_that_keeps_meeting_errors_is_tried_four_times_and_again_after_a_change(site, asks):
    site.billing("load", site.write("bill.csv", bill(1)))
    assert asks(sensors.out_of_date_days)
    fail_days(site, 1)
    assert not asks(sensors.out_of_date_days, after=60)
    assert [asks(sensors.out_of_date_days) for _ in range(5)] == [True, True, True, False, False]

    site.billing("load", site.write("later.csv", bill(1, 2)))
    assert asks(sensors.out_of_date_days, after=60)


def test_a_blocked_day_waits_for_its_inputs_to_change(site, asks):
    site.billing("load", site.write("bill.csv", bill(1)))
    fail_days(site, 1, blocked=[1])
    assert not asks(sensors.out_of_date_days)
    site.configure("fx_rates.csv", "EUR,2026-03,1.1")
    assert asks(sensors.out_of_date_days)


def test_a_retry_takes_the_days_that_met_an_error_and_not_the_blocked_one(site):
    site.billing("load", site.write("bill.csv", bill(1, 2)))
    fail_days(site, 1, 2, blocked=[1])
    assert pending_build(site.workspace).description == "2026-03-02"
    forget_errors(site.workspace)
    assert list(read_ledger(site.workspace, open_warehouse(site.workspace)).failed) == [march(1)]


@pytest.mark.parametrize(("file", "text"), [("billing.toml", "tags = ["), ("config/fx_rates.csv", "a,b\n1,2\n")])
def test_broken_configuration_gets_one_run_once_the_editing_has_stopped(site, asks, file, text):
    site.write(f"home/{file}", text)
    assert not asks(sensors.out_of_date_days, after=0)
    assert [asks(sensors.out_of_date_days) for _ in range(3)] == [True, False, False]
    assert not asks(sensors.watched_folder)


def test_a_killed_run_is_failed_and_holds_nothing_up(site, instance, asks):
    site.billing("load", site.write("bill.csv", bill(1)))
    killed = start_run(instance, ended_process())
    assert asks(sensors.out_of_date_days)
    assert instance.get_run_by_id(killed).status is Status.FAILURE


def test_runs_that_live_or_are_starting_are_left_alone(site, instance):
    runs = [start_run(instance, os.getpid()), start_run(instance)]
    clear_dead_runs(instance, site.workspace)
    assert [instance.get_run_by_id(run).status for run in runs] == [Status.STARTED, Status.STARTING]


def test_a_run_whose_process_is_out_of_sight_lives_while_the_lock_is_held(site, instance):
    elsewhere = start_run(instance, ended_process())
    with ThreadPoolExecutor(1) as other:
        turn = take_turn(site.workspace)
        other.submit(turn.__enter__).result()
        clear_dead_runs(instance, site.workspace)
        other.submit(turn.__exit__, None, None, None).result()
    assert instance.get_run_by_id(elsewhere).status is Status.STARTED


def test_a_reused_process_id_is_not_taken_for_the_old_process():
    assert not is_alive(os.getpid(), seen_at=0)
