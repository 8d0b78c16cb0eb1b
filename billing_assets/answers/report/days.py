"""Which days of a month and the one before are there, finished, and fair to compare."""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Literal

from billing_assets.build.days import ONE_DAY, every_day

State = Literal["finished", "unfinished", "missing", "quiet"]


@dataclass(frozen=True)
class VendorDay:
    """A row of vendor_days.sql."""

    day: date
    vendor: str
    cost_usd: Decimal
    has_usage: bool
    is_finished: bool
    scheduled_usd: Decimal = Decimal(0)


def month_before(month: date) -> date:
    return (month - ONE_DAY).replace(day=1)


def month_end(month: date) -> date:
    return month.replace(day=monthrange(month.year, month.month)[1])


def _is_daily(days: Sequence[date]) -> bool:
    """Most of these follow the one before. That holds for a daily export even if weeks of it are missing."""
    steps = [later - earlier for earlier, later in pairwise(sorted(days))]
    return 2 * steps.count(ONE_DAY) > len(steps)


@dataclass(frozen=True)
class Calendar:
    month: date
    rows: Sequence[VendorDay]  # of this month and the one before
    newest_day: date  # through which any vendor's data runs, in any month

    @property
    def previous(self) -> date:
        return month_before(self.month)

    @property
    def current_rows(self) -> list[VendorDay]:
        return [row for row in self.rows if row.day >= self.month]

    @property
    def through(self) -> date:
        """The last day of the month that usage has reached. A fee may be dated later."""
        return max(self.month, min(self.newest_day, month_end(self.month)))

    @property
    def shown_days(self) -> list[date]:
        days = [self.through, *(row.day for row in self.rows)]
        return every_day(min(self.month, *days), max(days))

    @property
    def scheduled_usd(self) -> Decimal:
        return sum((row.scheduled_usd for row in self.current_rows), Decimal(0))

    @cached_property
    def by_vendor(self) -> dict[str, dict[date, VendorDay]]:
        found: dict[str, dict[date, VendorDay]] = defaultdict(dict)
        for row in self.rows:
            found[row.vendor][row.day] = row
        return dict(found)

    @cached_property
    def daily_vendors(self) -> set[str]:
        """Those that report usage day by day. Of the others, a day without a charge is only a quiet day."""
        used = {vendor: [day for day, row in days.items() if row.has_usage] for vendor, days in self.by_vendor.items()}
        return {vendor for vendor, days in used.items() if _is_daily(days) or days == [self.newest_day]}

    def state(self, vendor: str, day: date) -> State:
        row = self.by_vendor.get(vendor, {}).get(day)
        if row and row.scheduled_usd:
            return "unfinished"
        if vendor not in self.daily_vendors:
            return "finished" if row else "quiet"
        if row is None:
            return "missing"
        return "finished" if row.is_finished else "unfinished"

    def days_in(self, state: State) -> set[date]:
        """Days on which some vendor is in that state, from its first day on."""
        return {
            day
            for vendor, days in self.by_vendor.items()
            for day in every_day(min(days), self.through)
            if self.state(vendor, day) == state
        }

    def lacking(self, month: date) -> list[str]:
        """The vendors that have no data for some day of that month so far."""
        return sorted(
            vendor
            for vendor in self.daily_vendors
            if any(self.state(vendor, day) == "missing" for day in self._days_so_far(month))
        )

    @cached_property
    def compared(self) -> dict[str, set[int]]:
        """Per vendor, the days of the month that count on both sides of a comparison."""
        return {vendor: numbers for vendor in self.by_vendor if (numbers := self._comparable(vendor))}

    @property
    def compared_rows(self) -> list[VendorDay]:
        return [row for row in self.rows if row.day.day in self.compared.get(row.vendor, ())]

    @property
    def left_out(self) -> list[str]:
        return sorted(self.by_vendor.keys() - self.compared.keys())

    def _comparable(self, vendor: str) -> set[int]:
        now, before = self._known(vendor, self.month), self._known(vendor, self.previous)
        lengths = month_end(self.month).day, month_end(self.previous).day
        if lengths[0] in now and lengths[1] in before:
            # Two closed months are compared whole, though one is longer.
            return (now & before) | {number for number in now | before if number > min(lengths)}
        return now & before

    def _known(self, vendor: str, month: date) -> set[int]:
        days = self._days_so_far(month)
        finished = {day.day for day in days if self.state(vendor, day) == "finished"}
        if vendor in self.daily_vendors or not finished:
            return finished
        return {day.day for day in days}

    def _days_so_far(self, month: date) -> list[date]:
        return every_day(month, min(month_end(month), self.through))
