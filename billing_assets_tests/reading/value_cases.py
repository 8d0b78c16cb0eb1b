"""One table of values, to which files, configuration and BigQuery tables are all held.

`beside` is the rest of the column. A case that is `by_column` needs the whole column or the file's separator, which a
table that is read one partition at a time does not have: there it must be refused.
"""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

REFUSED = None


@dataclass(frozen=True)
class Case:
    kind: str
    text: str
    value: object
    beside: tuple[str, ...] = ()
    separator: str = ","
    by_column: bool = False

    def __str__(self):
        return f"{self.kind} {self.separator.join((self.text, *self.beside, ''))!r}"


def amount(text, value, *beside, separator=",", by_column=False):
    return Case("amount", text, value and Decimal(value), beside, separator, by_column)


def day(text, value, *beside, by_column=False):
    return Case("day", text, value and date.fromisoformat(value), beside, ",", by_column)


_WITH_A_POINT = {
    "1.234": "1.234",
    "0.125": "0.125",
    ".5": "0.5",
    "5.": "5",
    "+5": "5",
    "4.0E-7": "0.0000004",
    "0.0000000005": "0.000000001",
    "1000000000000.000000001": "1000000000000.000000001",
    "1,234.50": "1234.5",
    "1,234,567": "1234567",
    "12,34,567": "1234567",
    "1 234.50": "1234.5",
    "1\u202f234": "1234",
    "1'234.5": "1234.5",
    "(12.50)": "-12.5",
    "($12.50)": "-12.5",
    "12.50-": "-12.5",
    "−3": "-3",
    "-$1,200.00": "-1200",
    "-$ 5": "-5",
    "7 USD": "7",
    "USD\xa07": "7",
    "１２．５": "12.5",
}
_WITH_A_COMMA = {"12,5": "12.5", "1.234,50": "1234.5", "1.234.567": "1234567", "1 234,5": "1234.5", "4,0E-2": "0.04"}
_NO_AMOUNTS = ("NaN", "inf", "#DIV/0!", "1,2,3", "1.2.3", "1 2", "1_000", ".", "-", "--5", "12k", "€5", "5 EUR", "1e40")

AMOUNTS = [
    *(amount(text, value) for text, value in _WITH_A_POINT.items()),
    *(amount(text, value, by_column=True) for text, value in _WITH_A_COMMA.items()),
    *(amount(text, REFUSED) for text in _NO_AMOUNTS),
    amount("$1,200", "1200", "$500", by_column=True),
    amount("1,234", "1.234", "12,5", by_column=True),
    amount("1.234", REFUSED, "12,5"),
    amount("1,234", REFUSED, "12,5", "12.5"),
    amount("1,234", "1.234", separator=";", by_column=True),
    amount("1.234", REFUSED, separator=";"),
    amount("1.234", "1234", "12,5", separator=";", by_column=True),
    amount("1.234", "1.234", "12.5", separator=";"),
    amount("1,234", REFUSED, "12.5", separator=";"),
    amount("1.200", REFUSED, "500", separator="\t"),
    amount("1,200", REFUSED, "500", separator="\t"),
    amount("1.200", "1200", "12,5", separator="\t", by_column=True),
    amount("1.200", "1200", "1.200.000", separator="\t", by_column=True),
    amount("1,200", "1200", "12.5", separator="\t", by_column=True),
    amount("1.200", "1.2", "0.125", separator="\t"),
]

_LAST_OF_THE_YEAR = (
    *("2026-12-31", "2026/12/31", "2026.12.31", "20261231", "2026年12月31日", "31.12.2026", "31. 12. 2026"),
    *("31/12/2026", "12/31/2026", "12-31-2026", "12/31/26", "31-Dec-2026", "31-Dec-26", "31 December 2026"),
    *("Dec 31, 2026", "December 31, 2026", "2026-12-31 00:00:00", "2026-12-31T00:00:00Z", "2026-12-31T00:00Z"),
    *("12/31/2026 12:00:00 AM", "31.12.2026 00:00"),
)
_NO_DAYS = ("03/04/2026", "03/04/26", "31/12/26", "12.31.2026", "2026-02-30", "2026-03", "46085", "infinity")

DAYS = [
    *(day(text, "2026-12-31") for text in _LAST_OF_THE_YEAR),
    *(day(text, REFUSED) for text in (*_NO_DAYS, "2026-03-01 00:00:00 PST")),
    day("03.04.2026", "2026-04-03"),
    day("3/03/2026", "2026-03-03"),
    day("03/04/2026", "2026-03-04", "03/25/2026", by_column=True),
    day("3/4/26", "2026-03-04", "3/25/26", by_column=True),
    day("03/04/2026", "2026-04-03", "25/03/2026", by_column=True),
    day("03-04-2026", "2026-04-03", "25-03-2026", by_column=True),
    day("03/04/2026", REFUSED, "25/03/2026", "03/25/2026"),
    day("03/04/2026", REFUSED, "2026-03-25", "25.03.2026", "05/05/2026"),
]

_MARCH = ("2026-03", "2026/3", "202603", "03/2026", "2026-03-01", "Mar-26", "March 2026")

MONTHS = [
    *(Case("month", text, date(2026, 3, 1)) for text in _MARCH),
    *(Case("month", text, REFUSED) for text in ("2026-13", "2026", "March")),
]

_ONE_ACCOUNT = (
    *("011111111111", "11111111111", "11111111111.0", '="011111111111"', "'011111111111", "11,111,111,111"),
    *("11,111,111,111.00", "11.111.111.111", "0111-1111-1111"),
)

AWS_ACCOUNTS = [
    *(Case("account", text, "011111111111") for text in _ONE_ACCOUNT),
    Case("account", "\xa0our\xa0shop ", "our shop"),
    *(Case("account", text, text) for text in ("999999", "12e4", "shop-1")),
    *(Case("account", text, REFUSED) for text in ("1.23E+11", "1,23E+11", "1E+11", "1.23e11")),
]

CURRENCIES = [Case("currency", "eur", "EUR"), *(Case("currency", text, REFUSED) for text in ("$", "dollars"))]

CASES = [*AMOUNTS, *DAYS, *MONTHS, *AWS_ACCOUNTS, *CURRENCIES]

# Only bills have these.
TIMES = {
    "2026-03-04T05:06:07Z": "2026-03-04 05:06:07",
    "2026-03-04 05:06:07.5 UTC": "2026-03-04 05:06:07.5",
    "2026-03-04T23:00:00-08:00": "2026-03-05 07:00:00",
    "2026-03-04 01:00:00 +0530": "2026-03-03 19:30:00",
    "2026-03-04 01:00:00+00": "2026-03-04 01:00:00",
    "2026/3/4 5:06": "2026-03-04 05:06:00",
    "3/14/2026 1:30 PM": "2026-03-14 13:30:00",
}

_SAME_TAGS = (
    '{"user_app": "a,b", "user_n": 1, "user_none": null, "user_blank": " "}',
    '"app": "a,b","n": "1"',
    '{"app":\xa0"a,b", "n": 1}',
    '[{"key": "app", "value": "a,b"}, {"Key": "n", "Value": "1"}]',
    '[{"key": "app", "value": "a,b"}, {"key": "n", "value": 1, "inherited": true}, {"key": "none"}]',
    '[{"key": "app", "value": "a,b"}, {"key": "n", "Value": "1"}]',
    "key:app value:a,b; key:n value:1; key:bare",
    "{user_app=a,b, user_n=1}",
    "app = a,b; n=1;",
)
_NO_TAGS = ('{"app": "we', '{"app": "web"}:', '"app": "web', "web", '["web"]', "app=web; prod", "=web")

TAGS = {
    **{text: {"app": "a,b", "n": "1"} for text in _SAME_TAGS},
    **dict.fromkeys(("{}", "[]", "", '{"app": ""}')),
    **{text: {"unreadable_tags": text} for text in _NO_TAGS},
}

_AWS_LINE = {
    "line_item_usage_account_id": "011111111111",
    "line_item_line_item_type": "Usage",
    "line_item_usage_start_date": "2026-03-01",
    "line_item_unblended_cost": "1",
}
_ALIBABA_LINE = {"partition_date": "2026-03-01", "product_code": "ecs", "amount_after_discount": "1"}

# For each kind: a line of some bill, and the column that takes the value.
IN_A_BILL = {
    "amount": (_AWS_LINE, "line_item_unblended_cost"),
    "day": (_AWS_LINE, "line_item_usage_start_date"),
    "month": (_ALIBABA_LINE | {"pricing_currency": "CNY"}, "billing_month"),
    "account": (_AWS_LINE, "line_item_usage_account_id"),
    "currency": (_AWS_LINE, "line_item_currency_code"),
    "tags": (_AWS_LINE, "resource_tags"),
}
