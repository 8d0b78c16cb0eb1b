"""Numbers and dates as people and spreadsheets write them. What can be read in two ways is an error."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

from billing_assets.spreadsheets.styles import CURRENCY_SYMBOLS, DayStyle, NumberStyle
from billing_assets.spreadsheets.workbooks import StoredNumber

_SPACERS = r"\s'’"
_UNGROUPED = r"(?:\d+|(?=[.,]\d))"
_WHOLE_PART = {
    ".": rf"[1-9]\d{{0,2}}(?:(?:,\d{{2,3}})*,\d{{3}}|(?:[{_SPACERS}]\d{{3}})+)|{_UNGROUPED}",
    ",": rf"[1-9]\d{{0,2}}(?:[.{_SPACERS}]\d{{3}})+|{_UNGROUPED}",
}
_NUMBER = {
    mark: re.compile(rf"(?P<whole>{whole})(?:[{mark}](?P<fraction>\d*))?(?P<power>[eE][+-]?\d{{1,3}})?")
    for mark, whole in _WHOLE_PART.items()
}
_ANY_CURRENCY = re.compile(r"[$€£¥₹]|(?<![A-Z])[A-Z]{3}(?![A-Z])")

_MIDNIGHT = re.compile(r"[ T]+(0?0:00(:00(\.0+)?)?|12:00(:00)? ?AM) ?(Z|UTC|\+00(:?00)?)?$", re.IGNORECASE)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_DATE_SEPARATORS = re.compile(r"[-/.,\s年月日]+")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y",), ("%m %d %Y",)
_DAY_FORMATS = ("%Y %m %d", *_DAY_FIRST, *_MONTH_FIRST, "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_MONTH_FORMATS = ("%Y %m", "%m %Y", "%b %Y", "%B %Y", "%Y %b", "%b %y")
_EARLIEST_YEAR = 1900
_UNSETTLED = DayStyle()


def narrow(text: str) -> str:
    """Full-width letters and digits, as East Asian keyboards type them, become the usual ones."""
    return unicodedata.normalize("NFKC", text)


def number_style(separator: str, numbers: Iterable[str]) -> NumberStyle:
    shown = {mark for text in numbers if len(found := _readings(text.removesuffix("%"))) == 1 for mark in found}
    return NumberStyle.of_file(separator, shown)


def day_style(days: Iterable[str]) -> DayStyle:
    shown = set()
    for text in days:
        if parts := _YEAR_LAST.fullmatch(_without_midnight(text)):
            first, mark, second, _ = parts.groups()
            if max(int(first), int(second)) > 12:
                shown.add(mark + ("day" if int(first) > 12 else "month"))
    return DayStyle.of_file(shown)


def parse_number(text: str, style: NumberStyle, currency: str = "USD") -> Decimal:
    if isinstance(text, StoredNumber):
        return Decimal(text)
    readings = _readings(text)
    if not readings:
        raise ValueError("Write a number, such as 1234.50.")
    own = {currency, CURRENCY_SYMBOLS.get(currency, "$" if currency.endswith("D") else "")}
    if not own.issuperset(_ANY_CURRENCY.findall(narrow(text))):
        raise ValueError(f"Write the amount in {'US dollars' if currency == 'USD' else currency}.")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    small, large = sorted(readings.values(), key=abs)
    mark = "," if "," in narrow(text) else "."
    if mark not in (style.decimal_mark, style.thousands_mark):
        raise ValueError(f"That is ambiguous: it may be {small} or {large}. Write {small}0 or {large}.")
    return small if mark == style.decimal_mark else large


def parse_rate(text: str) -> Decimal:
    """No currency is worth a thousand dollars, so a lone comma or point is the decimal mark."""
    return parse_number(text, NumberStyle(decimal_mark="," if "," in narrow(text) else "."))


def _readings(text: str) -> dict[str, Decimal]:
    """The value under each decimal mark with which the text is a number."""
    text = _ANY_CURRENCY.sub("", narrow(text)).replace("\N{MINUS SIGN}", "-").strip()
    text = re.sub(r"^\((.*)\)$|^([^-]*)-$", r"-\1\2", text)
    sign, digits = (text[0], text[1:].strip()) if text.startswith(("-", "+")) else ("", text)
    return {
        mark: Decimal(f"{sign}0{re.sub('[^0-9]', '', parts['whole'])}.{parts['fraction'] or ''}{parts['power'] or ''}")
        for mark, pattern in _NUMBER.items()
        if (parts := pattern.fullmatch(digits))
    }


def parse_day(text: str, style: DayStyle = _UNSETTLED) -> date:
    days = _possible_days(text, style)
    if len(days) > 1:
        raise ValueError(f"That is ambiguous: it may be {days[0]} or {days[1]}. Write the date as YYYY-MM-DD.")
    if not days and re.fullmatch(r"\d{5}", text):
        raise ValueError("That looks like a spreadsheet's day number. Format the column as dates, YYYY-MM-DD.")
    if not days:
        raise ValueError("Write a date that exists, as YYYY-MM-DD.")
    return days[0]


def parse_month(text: str) -> date:
    """The month's first day, which is also what a spreadsheet turns 2026-03 into."""
    months = _by_formats(re.sub(r"^(\d{4})(0[1-9]|1[0-2])$", r"\1-\2", text), _MONTH_FORMATS)
    months = months or [day for day in _possible_days(text, _UNSETTLED) if day.day == 1]
    if len(months) != 1:
        raise ValueError("Write the month as YYYY-MM.")
    return months[0]


def _without_midnight(text: str) -> str:
    return _MIDNIGHT.sub("", narrow(text))


def _possible_days(text: str, style: DayStyle) -> list[date]:
    text = _without_midnight(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d|\d{8}", text):
        with suppress(ValueError):
            day = date.fromisoformat(text)
            return [day] if day.year >= _EARLIEST_YEAR else []
    if not (parts := _YEAR_LAST.fullmatch(text)):
        return _by_formats(text, _DAY_FORMATS)
    first, mark, second, year = parts.groups()
    if mark in style.month_first or (mark not in style.day_first and int(second) > 12):
        return _by_formats(f"{first} {second} {'20' * (len(year) == 2)}{year}", _MONTH_FIRST)
    # 25/03/26 finds no format, since its year may stand first.
    return _by_formats(text, _DAY_FIRST if mark in style.day_first else _DAY_FORMATS)


@lru_cache(maxsize=4096)  # strptime is slow, and days repeat
def _by_formats(text: str, formats: tuple[str, ...]) -> list[date]:
    words = _DATE_SEPARATORS.sub(" ", narrow(text)).strip()
    found = set()
    for candidate in formats:
        with suppress(ValueError):
            found.add(datetime.strptime(words, candidate).date())  # noqa: DTZ007
    return sorted(day for day in found if day.year >= _EARLIEST_YEAR)
