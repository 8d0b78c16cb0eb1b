"""What only configuration reads. The values that bills have too are in reading/value_cases.py."""

from datetime import date
from decimal import Decimal

import pytest

from billing_assets.workspace.config.spelling import number_style, parse_day, parse_month, parse_number, parse_rate


def test_a_number_with_two_readings_is_refused_with_both():
    with pytest.raises(ValueError, match=r"ambiguous: it may be 1\.234 or 1234"):
        parse_number("1.234", number_style(";", ["1.234"]))


@pytest.mark.parametrize("text", ["1,085", "1.085"])
def test_a_rate_never_has_a_thousands_separator(text):
    assert parse_rate(text) == Decimal("1.085")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "2026-03-04 or 2026-04-03"),
        ("03/04/26", "YYYY-MM-DD"),
        ("2026-02-30", "a date that exists"),
        ("2026-03", "YYYY-MM-DD"),
        ("2026-03-01 15:00", "YYYY-MM-DD"),
        ("46085", "day number"),
    ],
)
def test_any_other_day_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_day(text)


@pytest.mark.parametrize("text", ["3/1/2026", "01/03/2026"])
def test_a_month_that_became_a_date_is_the_one_that_starts_on_it(text):
    assert parse_month(text) == date(2026, 3, 1)


def test_a_day_within_a_month_is_no_month():
    with pytest.raises(ValueError, match="YYYY-MM"):
        parse_month("2026-03-15")
