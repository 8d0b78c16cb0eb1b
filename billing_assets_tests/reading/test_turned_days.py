"""Azure writes the month first. A spreadsheet in another country may save the day first."""

from datetime import date

import pytest

from billing_assets_tests.reading.bills import workbook

HEADER = ["SubscriptionId", "MeterId", "Cost", "BillingCurrency", "BillingPeriodStartDate", "Date"]


def rows(period, days):
    return [HEADER, *(["s", "m", "1", "EUR", period, day] for day in days)]


def as_csv(period, days):
    return "\n".join(map(",".join, rows(period, days.split())))


@pytest.mark.parametrize(
    ("period", "written", "meant"),
    [
        ("", "03/04/2026 3/4/2026 3/4/26 2026-03-04", "03-04 03-04 03-04 03-04"),
        ("11/01/2026", "11/01/2026 11/02/2026", "11-01 11-02"),
        ("01/01/2026", "01/01/2026 01/02/2026", "01-01 01-02"),
        ("01/11/2026", "01/11/2026 01/12/2026", "01-11 01-12"),  # a pay-as-you-go period may start on any day
        ("03/01/2026", "02/01/2026 03/01/2026", "02-01 03-01"),  # a late charge
        ("", "2026-01-11 2026-02-11", "01-11 02-11"),
        ("", "01/11/2026 11/25/2026", "01-11 11-25"),
        ("01/11/2026", "02/11/2026 25/11/2026", "11-02 11-25"),
        ("01.11.2026", "02.11.2026 25.11.2026", "11-02 11-25"),
    ],
)
def test_days_are_month_first_unless_the_column_shows_otherwise(reader, period, written, meant):
    assert reader.column(as_csv(period, written), "strftime(usage_date, '%m-%d')") == meant.split()


@pytest.mark.parametrize(
    ("period", "written"),
    [
        ("01/11/2026", "01/11/2026 02/11/2026 03/11/2026"),
        ("01/11/2026", "01/11/2026"),
        ("01/01/2026", "01/01/2026 02/01/2026"),
        ("2026-11-01", "05/11/2026"),
        ("", "01/11/2026 02/11/2026"),
        ("", "03.04.2026"),
        ("", "11.03.2026 11/25/2026"),
        ("", "2026-03-11 11/25/2026"),
        ("", "03/04/2026 03/25/2026 25/03/2026"),
    ],
)
def test_days_that_may_have_been_turned_round_are_refused(reader, period, written):
    assert "ambiguous" in reader.refusal(as_csv(period, written))


def test_a_workbook_may_have_stored_them_turned_round(reader):
    turned = rows(date(2026, 1, 11), [date(2026, 2, 11), date(2026, 3, 11), "11/25/2026"])
    message = reader.refusal(workbook(Usage=turned), "bill.xlsx")
    assert "row 2: the day is ambiguous: it reads as 2026-02-11" in message
    right = rows(date(2026, 11, 1), [date(2026, 11, 2), date(2026, 11, 3)])
    assert reader.column(workbook(Usage=right), "usage_date", "bill.xlsx") == ["2026-11-02", "2026-11-03"]
