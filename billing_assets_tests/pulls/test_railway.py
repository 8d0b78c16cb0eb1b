from datetime import date
from decimal import Decimal

import pytest

from billing_assets.errors import Refusal
from billing_assets_tests.pulls.server import Answer
from billing_assets_tests.pulls.vendors import Railway

MID_MONTH = 'workspace_id = "w1"\nplan_start = 2026-01-31\nplan_fee = 5\nmemory_price = 12.5'


def project(name):
    services, environments = ({"edges": [{"node": {"id": f"{name}-{kind}", "name": kind}}]} for kind in ("web", "prod"))
    return {"id": name, "name": name.title(), "services": services, "environments": environments}


def test_quantities_land_with_their_names_and_prices(pulls):
    railway = pulls.serve(Railway, MID_MONTH)
    railway.projects = [project(name) for name in ("one", "two", "shop")]
    place = {"projectId": "shop", "serviceId": "shop-web", "environmentId": "shop-prod"}
    railway.measure("2026-03-01", "MEMORY_USAGE_GB", 1440.5, **place)
    railway.measure("2026-03-01", "CPU_USAGE", 0, **place)
    railway.measure("2026-03-02", "BACKUP_USAGE_GB", 3, projectId="gone")
    pulls.pull(railway)
    columns = "measurement, project_name, service_name, environment_name, quantity, price_usd, priced_per"
    assert pulls.landed(railway, columns) == [
        ("BACKUP_USAGE_GB", None, None, None, 3, Decimal("0.15"), 43200),
        ("MEMORY_USAGE_GB", "Shop", "web", "prod", Decimal("1440.5"), Decimal("12.5"), 43200),
        ("PLAN_FEE", None, None, None, 1, 5, 1),
    ]


def test_a_pull_covers_whole_cycles_and_none_before_the_plan(pulls):
    railway = pulls.serve(Railway, MID_MONTH)
    railway.charge("2026-03-30", 1)
    [entry] = pulls.pull(railway, today="2026-04-10", first="2025-12-01", last="2026-03-02").entries
    assert (entry.delivery.first_day, entry.delivery.last_day) == (date(2026, 1, 31), date(2026, 3, 30))
    assert pulls.landed(railway, "usage_day::text, cycle_start::text, measurement") == [
        ("2026-01-31", "2026-01-31", "PLAN_FEE"),
        ("2026-02-28", "2026-02-28", "PLAN_FEE"),
        ("2026-03-30", "2026-02-28", "NETWORK_TX_GB"),
    ]
    with pytest.raises(Refusal, match="plan_start"):
        pulls.pull(railway, first="2025-12-01", last="2026-01-30")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            {"data": {"services": [], "backups": []}, "errors": [{"message": "Problem processing"}]},
            "Problem processing",
        ),
        ({"data": {"services": [{"measurement": "GPU", "value": 1, "tags": {}}], "backups": []}}, "GPU.*no price"),
    ],
)
def test_a_fault_in_a_200_lands_nothing(pulls, body, message):
    railway = pulls.serve(Railway)
    railway.faults = {3: Answer(body)}
    with pytest.raises(Refusal, match=message):
        pulls.pull(railway)
    assert pulls.deliveries() == []


@pytest.mark.slow
def test_a_cycle_costs_the_larger_of_fee_and_usage_as_its_days_arrive(pulls):
    def by_day():
        pulls.site.billing("run")
        return pulls.site.rows(
            "select cast(usage_date as text), sum(cost_usd) from billing_marts.fct_cost_daily group by 1 order by 1"
        )

    railway = pulls.serve(Railway)
    railway.charge("2026-03-02", 6)
    pulls.pull(railway)
    assert by_day() == [("2026-03-01", 14), ("2026-03-02", 6)]

    # Only later days change, yet the plan's row on the 1st must give way.
    railway.charge("2026-03-20", 19)
    railway.measure("2026-04-02", "CPU_USAGE", 1440)
    pulls.pull(railway, today="2026-04-03", first="2026-03-20")
    assert by_day() == [
        ("2026-03-01", 0),
        ("2026-03-02", 6),
        ("2026-03-20", 19),
        ("2026-04-01", Decimal("19.333333333")),
        ("2026-04-02", Decimal("0.666666667")),
    ]


@pytest.mark.parametrize(
    ("words", "wait"),
    [
        ("Too many usage queries are running at once. Please retry in 120 seconds. Limit: 16 per client.", 120),
        ("Rate limit exceeded, please try again in 2 minutes", 120),
        ("Too many usage queries are running at once.", 60),
    ],
)
def test_a_wait_that_is_asked_for_in_words_is_kept(pulls, words, wait):
    railway = pulls.serve(Railway)
    railway.charge("2026-03-02", 6)
    railway.faults = {3: Answer({"data": None, "errors": [{"message": words}]})}
    pulls.pull(railway)
    assert pulls.waits == [wait]
    assert pulls.landed(railway, "quantity", "where measurement = 'NETWORK_TX_GB'") == [(120,)]


def test_a_price_edit_leaves_pulled_days_alone_until_they_are_repriced(pulls):
    def prices():
        return [float(price) for _, price in pulls.landed(railway, "usage_day, price_usd")]

    railway = pulls.serve(Railway)
    for day in ("2026-03-02", "2026-03-20", "2026-04-02"):
        railway.charge(day, 1)
    pulls.pull(railway, today="2026-03-10")
    railway.settings = railway.settings.replace("plan_fee = 20", "plan_fee = 30\negress_price = 0.08")
    pulls.write_settings()

    pulls.pull(railway, today="2026-04-03")
    assert prices() == [20, 0.05, 0.08, 30, 0.08]
    assert "Days up to 2026-03-02 keep the prices" in " ".join(pulls.said)
    pulls.pull(railway, today="2026-04-03", first="2026-03-02", reprice=True)
    assert prices() == [20, 0.08, 0.08, 30, 0.08]


def invoiced(pulls, railway):
    pulls.pull(railway, today="2026-04-03")
    return pulls.landed(railway, "usage_day::text, price_usd", "where measurement = 'INVOICE'")


def test_a_cycle_costs_its_own_fee_and_what_was_billed_after_it(pulls):
    railway = pulls.serve(Railway)
    railway.invoice("2026-03-01", "2026-03-01", 20)  # March's fee
    railway.invoice("2026-03-01", "2026-03-15", 10)  # part of the usage, billed early
    railway.invoice("2026-03-10", "2026-03-11", 50, subscriptionId=None)  # credit
    assert invoiced(pulls, railway) == []
    assert "no invoice for 2026-03-01 to 2026-03-31" in " ".join(pulls.said)

    railway.invoice("2026-03-01", "2026-04-01", 99, status="void")
    railway.invoice("2026-03-01", "2026-04-01", 27)  # April's fee, and 7 more
    assert invoiced(pulls, railway) == [("2026-03-31", 37)]

    railway.invoices = None
    assert invoiced(pulls, railway) == [("2026-03-31", 37)]
    assert "does not show invoices to this token" in " ".join(pulls.said)


def test_the_last_invoice_of_a_cancelled_plan_holds_no_fee(pulls):
    railway = pulls.serve(Railway)
    railway.subscriptions = []
    railway.invoice("2026-03-01", "2026-04-01", 7)
    assert invoiced(pulls, railway) == [("2026-03-31", 27)]


def test_the_invoice_of_a_cycle_leaves_out_the_next_cycles_new_fee(pulls):
    railway = pulls.serve(Railway)
    pulls.pull(railway, today="2026-03-10")
    railway.settings = railway.settings.replace("plan_fee = 20", "plan_fee = 5")
    pulls.write_settings()
    railway.invoice("2026-03-01", "2026-04-01", 5 + 7)
    assert invoiced(pulls, railway) == [("2026-03-31", 27)]
