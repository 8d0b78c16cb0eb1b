"""Which days a run builds. No warehouse is needed to decide."""

from datetime import date

import pytest

from billing_assets.build.days import describe
from billing_assets.build.inputs import Inputs, input_tables
from billing_assets.build.ledger import Ledger
from billing_assets.build.plan import Request, make_plan, out_of_date, signature

FEB, MAR1, MAR2 = date(2026, 2, 28), date(2026, 3, 1), date(2026, 3, 2)
DELIVERED = {FEB: "a", MAR1: "b", MAR2: "c"}


def inputs_of(site, deliveries=DELIVERED, models="v1"):
    return Inputs(input_tables(site.workspace), deliveries, models)


@pytest.fixture
def ledger(site):
    site.configure("dim_cost_allocation_rules.csv", "old,1,aws,service,x,,web,,2026-01-01,2026-02-28")
    inputs = inputs_of(site)
    return Ledger(models="v1", configuration=inputs.configuration, built=inputs.fingerprints)


def test_nothing_is_needed_when_nothing_changed(site, ledger):
    site.configure("dim_cost_allocation_rules.csv", "", "old, 1 ,AWS,service,x,,web,,2026/01/01,2026-02-28")
    assert not make_plan(inputs_of(site), ledger, Request()).is_needed


def test_a_changed_or_emptied_day_reads_raw_again(site, ledger):
    plan = make_plan(inputs_of(site, {FEB: "a", MAR1: "changed"}), ledger, Request())
    assert plan.days == plan.raw_days == {MAR1, MAR2}


def test_extending_a_rule_replays_only_the_days_it_gains_and_reads_no_raw(site, ledger):
    site.configure("dim_cost_allocation_rules.csv", "old,1,aws,service,x,,web,,2026-01-01,2026-03-01")
    plan = make_plan(inputs_of(site), ledger, Request())
    assert (plan.days, plan.raw_days) == ({MAR1}, set())
    assert out_of_date(inputs_of(site), ledger) == {MAR1: ["rules"]}


def test_a_rate_reaches_its_month_from_raw(site, ledger):
    site.configure("fx_rates.csv", "EUR,2026-03,1.1")
    assert make_plan(inputs_of(site), ledger, Request()).raw_days == {MAR1, MAR2}


def test_a_setting_reaches_every_day(site, ledger):
    site.write("home/billing.toml", '[tags]\napp_keys = ["product"]')
    assert make_plan(inputs_of(site), ledger, Request()).days == set(DELIVERED)


def test_a_budget_needs_a_run_but_no_day(site, ledger):
    site.write("home/config/budgets.csv", "budget_id,month,amount_usd\nall,,100\n")
    plan = make_plan(inputs_of(site), ledger, Request())
    assert plan.is_needed
    assert not plan.days


def test_a_range_skips_days_that_never_had_data_and_takes_unpublished_ones_along(site, ledger):
    ledger.attempted, ledger.unpublished = {FEB: False}, {FEB}
    plan = make_plan(inputs_of(site), ledger, Request(MAR2, date(2030, 1, 1)))
    assert (plan.days, plan.raw_days) == ({FEB, MAR2}, {MAR2})


def test_an_attempted_day_stays_out_of_date_even_if_the_edit_is_undone(site, ledger):
    ledger.attempted = {MAR1: True}
    assert make_plan(inputs_of(site), ledger, Request()).raw_days == {MAR1}


@pytest.mark.parametrize(("models", "is_built"), [("v2", True), ("v1", False)])
def test_new_models_or_a_lost_warehouse_rebuild_everything_whatever_the_range(site, ledger, models, is_built):
    plan = make_plan(inputs_of(site, models=models), ledger, Request(MAR1, MAR1), is_built=is_built)
    assert plan.from_nothing
    assert plan.raw_days == set(DELIVERED)


def test_a_sensor_leaves_a_failed_day_until_its_inputs_change(site, ledger):
    ledger.attempted, ledger.failed = {MAR1: True}, {MAR1: signature(MAR1, inputs_of(site))}
    assert not make_plan(inputs_of(site), ledger, Request(skip_failed=True)).is_needed
    assert make_plan(inputs_of(site), ledger, Request()).days == {MAR1}
    assert make_plan(inputs_of(site, DELIVERED | {MAR1: "new"}), ledger, Request(skip_failed=True)).days == {MAR1}


def test_days_are_told_as_spans():
    assert describe([MAR2, FEB, MAR1, date(2026, 3, 9)]) == "2026-02-28 to 2026-03-02, 2026-03-09"
    assert describe(date(2026, 3, day) for day in (1, 3, 5, 7)) == "4 days from 2026-03-01 to 2026-03-07"
