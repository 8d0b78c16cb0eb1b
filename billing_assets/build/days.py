"""Sets of days, as spans and as words."""

from collections.abc import Iterable
from datetime import date, timedelta

ONE_DAY = timedelta(days=1)
MOST_SPANS_TOLD = 3


def spans(days: Iterable[date]) -> list[tuple[date, date]]:
    """The first and last day of each unbroken run."""
    found: list[tuple[date, date]] = []
    for day in sorted(set(days)):
        if found and found[-1][1] + ONE_DAY == day:
            found[-1] = (found[-1][0], day)
        else:
            found.append((day, day))
    return found


def sql_filter(days: Iterable[date], column: str = "usage_date") -> str:
    """A condition with literals, by which both engines skip the other days."""
    return " or ".join(f"{column} between date '{first}' and date '{last}'" for first, last in spans(days)) or "false"


def every_day(first: date, last: date) -> list[date]:
    return [first + offset * ONE_DAY for offset in range((last - first).days + 1)]


def describe(days: Iterable[date]) -> str:
    days = sorted(set(days))
    found = spans(days)
    if len(found) > MOST_SPANS_TOLD:
        return f"{len(days)} days from {days[0]} to {days[-1]}"
    return ", ".join(str(first) if first == last else f"{first} to {last}" for first, last in found)


def count(days: Iterable[date]) -> str:
    number = len(set(days))
    return f"{number} day{'' if number == 1 else 's'}"
