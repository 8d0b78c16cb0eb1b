"""How a whole file settles the values that could be read in two ways: 1,234 and 03/04/2026."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Self

# An amount may carry its own currency's symbol. A code that ends in D, as USD and CAD do, has the dollar sign.
CURRENCY_SYMBOLS = {"EUR": "€", "GBP": "£", "CNY": "¥", "JPY": "¥", "INR": "₹"}

_OTHER_MARK = {".": ",", ",": "."}
# By the separator between cells. None is a format that has none, such as JSON. Tabs and bars suggest nothing.
_USUAL_DECIMAL_MARK = {",": ".", ";": ",", None: "."}


@dataclass(frozen=True)
class NumberStyle:
    """What a lone mark before three digits means. One that is neither of these is ambiguous."""

    decimal_mark: str = "."
    thousands_mark: str = ""

    @classmethod
    def of_file(cls, separator: str | None, shown: Set[str]) -> Self:
        """`shown` holds the decimal marks of the numbers that have only one reading, such as 12,5 and 1,234,567."""
        usual = _USUAL_DECIMAL_MARK.get(separator, "")
        if len(shown) > 1:
            return cls("", "")
        if not shown:
            # With semicolons, 1.234 may have a point that was typed by habit.
            return cls(usual, "," if separator == "," else "")
        [decimal_mark] = shown
        other = _OTHER_MARK[decimal_mark]
        return cls(decimal_mark, "" if other == usual else other)


@dataclass(frozen=True)
class DayStyle:
    """The marks between the numbers of 03/04/2026 that put the day first, and those that put the month first.

    With any other mark, a date is read only if it has one reading.
    """

    day_first: str = "."
    month_first: str = ""

    @classmethod
    def of_file(cls, shown: Set[str], *, vendor_writes_month_first: bool = False) -> Self:
        """`shown` holds mark and order of the dates that have only one reading: `/day` for 25/03/2026, or `/month`."""
        # No country puts the month before a dot, but a spreadsheet may have made dots of the vendor's slashes.
        dots = "" if vendor_writes_month_first else "."
        orders = {each[1:] for each in shown if each[0] != dots}
        if orders == {"day"}:
            return cls("./-", "")
        if orders == {"month"}:
            return cls(dots, "/-")
        return cls(dots, "/" if vendor_writes_month_first and not orders else "")
