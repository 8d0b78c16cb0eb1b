"""Which days are compared, and how rows fold and round."""

from datetime import date
from decimal import Decimal

import pytest

from billing_assets.answers.report import charts, wording
from billing_assets.answers.report.days import Calendar, VendorDay
from billing_assets.answers.report.figures import Cost, Figures, breakdown, fold_statement, rounding
from billing_assets.answers.statement import Line
from billing_assets.build.days import every_day
from billing_assets_tests.report.page import Page


def daily(first, last, vendor="aws", usd=1):
    """The newest day is unfinished."""
    days = every_day(date.fromisoformat(f"2026-{first}"), date.fromisoformat(f"2026-{last}"))
    return [VendorDay(day, vendor, Decimal(usd), True, day != days[-1]) for day in days]


def calendar(month, rows):
    shown = [row for row in rows if row.day.month in (month - 1, month)]
    return Calendar(date(2026, month, 1), shown, max(row.day for row in rows))


def cost(app, usd, *, is_current=True, is_compared=True):
    return Cost("aws", "shop", None, app, "prod", "vm", is_current, is_compared, Decimal(usd))


@pytest.mark.parametrize(
    ("month", "rows", "days_now", "days_before"),
    [
        pytest.param(3, daily("02-01", "03-10"), 9, 9, id="the newest day is left out"),
        pytest.param(3, daily("02-01", "03-31"), 28, 28, id="a longer month in progress stops at the shorter's end"),
        pytest.param(3, daily("02-01", "04-01"), 31, 28, id="closed months count whole"),
        pytest.param(4, daily("03-01", "05-01"), 30, 31, id="closed months count whole, the shorter second"),
        pytest.param(3, daily("02-01", "03-01"), 0, 0, id="the first day has nothing finished"),
        pytest.param(3, daily("02-20", "03-25"), 5, 5, id="history starts late"),
        pytest.param(3, daily("02-01", "02-05") + daily("03-01", "03-09"), 4, 4, id="weeks are missing"),
    ],
)
def test_both_months_count_the_same_days(month, rows, days_now, days_before):
    months = [row.day.month for row in calendar(month, rows).compared_rows]
    assert (months.count(month), months.count(month - 1)) == (days_now, days_before)


def test_an_invoice_that_has_not_come_yet_is_no_saving():
    found = calendar(3, daily("02-01", "03-20") + daily("02-05", "02-05", "notion"))
    assert (found.left_out, found.lacking(found.month)) == (["notion"], [])


def test_many_apps_fold_into_others_and_still_add_up():
    costs = [*(cost(f"app-{usd}", usd) for usd in range(1, 21)), cost("refunded", -100)]
    rows = [(row.name, row.cost) for row in breakdown(costs, lambda cost: (cost.app, None))]
    assert rows == [*((f"app-{usd}", usd) for usd in range(20, 10, -1)), ("refunded", -100), ("10 others", 55)]


def test_a_long_statement_folds_too():
    lines = fold_statement([Line(str(number), Decimal(2), Decimal(1)) for number in range(14)])
    assert (len(lines), lines[-1]) == (12, Line("3 others", Decimal(6), Decimal(3)))


def test_cents_lost_to_rounding_get_their_own_row():
    costs = [cost(app, "0.334") for app in "abc"]
    rows, total = breakdown(costs, lambda cost: (cost.app, None)), Figures.of(costs, "Total")
    assert [row.cost for row in (*rows, rounding(rows, total), total)] == [*map(Decimal, ["0.33"] * 3 + ["0.01", "1"])]


def test_a_rise_from_nothing_or_from_a_credit_has_no_percentage():
    new = Figures.of([cost("a", 5)], "a")
    credited = Figures.of([cost("a", 5), cost("a", -10, is_current=False)], "a")
    assert [(row.change, row.change_ratio) for row in (new, credited)] == [(5, None), (15, None)]


def test_the_chart_folds_small_vendors_into_others():
    rows = [row for usd in range(1, 10) for row in daily("03-01", "03-02", f"v{usd}", usd)]
    figure = charts.daily_cost(calendar(3, rows))
    assert [name for name, _ in figure.legend] == ["v9", "v8", "v7", "v6", "v5", "v4", "3 others"]
    assert "1 Mar, 3 others: $6.00" in Page(f'<div id="chart">{figure.drawings["wide"]}</div>').marks("chart")


@pytest.mark.parametrize(
    ("usd", "text"), [("-0.004", "$0.00"), ("0.005", "$0.01"), ("999999999999999.994", "$999,999,999,999,999.99")]
)
def test_amounts_keep_every_cent(usd, text):
    assert wording.dollars(Decimal(usd)) == text
