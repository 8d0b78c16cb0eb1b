"""After any sequence of loads, edits and backfills, one run leaves every table as a build from nothing would."""

import random
import shutil
from datetime import date, timedelta

import pytest

from billing_assets.ingest.store.raw_store import RawStore
from billing_assets_tests.support import as_csv, cur_line

DAYS = [date(2026, 1, 20) + timedelta(days=offset) for offset in range(45)]
ACCOUNTS = ["011111111111", "022222222222"]
APPS = ["web", "api", "tools"]


def deliver(site, rng, step):
    """A month to date of one account. Most days repeat what was sent before; some are restated or left out."""
    last, account = rng.choice(DAYS), rng.choice(ACCOUNTS)
    currency = "EUR" if account == ACCOUNTS[1] else "USD"
    lines = [
        cur_line(
            day,
            rng.randint(1, 900) if rng.random() < 0.15 else 40 + day.day,
            identity_line_item_id=f"delivery-{step}",
            usage_account_id=account,
            currency_code=currency,
            resource_id=resource,
            tags={"app": "tools"} if resource == "b" else {},
        )
        for day in DAYS
        if day.month == last.month and day <= last and (day == last or rng.random() < 0.9)
        for resource in "ab"
    ]
    file = site.write(f"delivery_{step}x.csv", as_csv(lines))
    if (loaded := site.billing("load", file, expect=None)).status:
        assert "is in doubt" in loaded.stderr
        site.billing("load", "--replace", file)


def unload(site, rng, step):
    if counted := RawStore(site.workspace).deliveries():
        site.billing("unload", rng.choice(counted).id, expect=None)


def edit_rules(site, rng, step):
    rules = [
        f"r{n},{rng.randint(1, 3)},aws,resource_id,{rng.choice('ab%')},,{rng.choice(APPS)},,{first},{last}"
        for n in range(rng.randint(0, 3))
        for first, last in [sorted(rng.sample(DAYS, 2))]
    ]
    site.configure("dim_cost_allocation_rules.csv", *rules)


def reorganise(site, rng, step):
    day = rng.choice(DAYS)
    site.configure("dim_org_unit.csv", f"old,Acme,Old {step},,,", "new,Acme,New,,,")
    site.write(
        "home/config/dim_account_map.csv",
        "vendor,account_id,payer_account_id,org_unit_id,env,owner,account_type,effective_from,effective_to\n"
        f"aws,{ACCOUNTS[0]},,old,prod,,prod,,{day}\naws,{ACCOUNTS[0]},,new,dev,,dev,{day + timedelta(days=1)},\n",
    )


def edit_rates(site, rng, step, months=None):
    """A month left out blocks the runs that need it."""
    months = months or rng.sample([1, 2, 3], rng.randint(2, 3))
    site.configure("fx_rates.csv", *(f"EUR,2026-0{month},1.{rng.choice([1, 1, 2])}" for month in months))


def edit_answers(site, rng, step):
    site.write("home/config/budgets.csv", f"budget_id,month,amount_usd\nall,,{rng.randint(500, 5000)}\n")
    site.configure("cost_splits.csv", *(f"s,tools,by_spend,{app},,{DAYS[step]}," for app in APPS[:2]))


def backfill(site, rng, step):
    first, last = sorted(rng.sample(DAYS, 2))
    site.billing("run", "--from", first, "--to", last, expect=None)


def run(site, rng, step):
    site.billing("run", expect=None)


def every_table(site):
    names = site.rows(
        "select table_schema || '.' || table_name from information_schema.tables "
        "where table_schema in ('billing_norm', 'billing_attrib', 'billing_marts')"
    )
    return {name: sorted(site.rows(f"from {name}"), key=repr) for (name,) in names}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_any_history_ends_as_a_build_from_nothing(site, seed, tmp_path_factory):
    rng = random.Random(seed)
    edit_rates(site, rng, 0, months=[1, 2, 3])
    changes = [deliver, deliver, deliver, unload, edit_rules, reorganise, edit_rates, edit_answers]
    history = [deliver] * 4 + [run]
    for build in (backfill, run, backfill):
        history += [deliver, *rng.sample(changes, 3), build]
    for step, action in enumerate([*history, deliver, edit_rules]):
        action(site, rng, step)
    edit_rates(site, rng, 0, months=[1, 2, 3])
    site.billing("run")

    fresh = site.copy_to(tmp_path_factory.mktemp("fresh"))
    for derived in fresh.workspace.state_dir.iterdir():
        if derived != fresh.workspace.raw_dir:
            shutil.rmtree(derived) if derived.is_dir() else derived.unlink()
    fresh.billing("run")

    tables = every_table(site)
    assert len(tables["billing_attrib.fact_cost_attributed"]) > 30
    assert tables == every_table(fresh)
