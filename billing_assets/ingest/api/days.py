"""Ranges of days, and cycles that repeat by the month."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count, pairwise
from typing import TypeVar

ONE_DAY = timedelta(days=1)
Moment = TypeVar("Moment", bound=date)


@dataclass(frozen=True)
class Days:
    """From `first` to `last`, both included."""

    first: date
    last: date

    def __iter__(self) -> Iterator[date]:
        return (self.first + timedelta(days=offset) for offset in range((self.last - self.first).days + 1))

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"


def midnight(day: date) -> str:
    return f"{day}T00:00:00Z"


def add_months(moment: Moment, months: int) -> Moment:
    """The same day of the month, or the last day of a month too short for it."""
    year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    return moment.replace(year=year, month=month + 1, day=min(moment.day, calendar.monthrange(year, month + 1)[1]))


def monthly_cycles(anchor: date, touching: Days) -> Iterator[Days]:
    """The whole cycles that hold any of these days. One starts on `anchor`."""
    months_apart = (touching.first.year - anchor.year) * 12 + touching.first.month - anchor.month
    for start, following in pairwise(add_months(anchor, months) for months in count(months_apart - 1)):
        if start > touching.last:
            return
        if following > touching.first:
            yield Days(start, following - ONE_DAY)
