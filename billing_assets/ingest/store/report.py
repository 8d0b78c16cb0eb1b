"""What a load or an unload did."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum

from billing_assets.ingest.store.records import Delivery

_MOST_NAMES = 3

Amounts = Sequence[tuple[str, Decimal, Decimal]]  # each currency, with its total before and after


class Outcome(StrEnum):
    LOADED = "loaded"
    OUTRANKED = "loaded, but another delivery wins its days"
    EMPTY = "no rows"
    KNOWN = "loaded before"
    LEFT_OUT = "unloaded earlier, left out"
    WAITING = "kept, but it waits"
    HELD = "kept, but held back"


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    *first, last = [*names[:_MOST_NAMES], f"{len(names) - _MOST_NAMES:,} more"] if len(names) > _MOST_NAMES else names
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def span(first: date, last: date) -> str:
    return str(first) if first == last else f"{first} to {last}"


def before_and_after(amounts: Amounts) -> str:
    return "; ".join(f"{before:,.2f} {currency} before, {after:,.2f} after" for currency, before, after in amounts)


@dataclass(frozen=True)
class Displacement:
    """What a delivery takes the place of."""

    delivery_id: str | None  # None for a table
    names: tuple[str, ...]
    first_day: date
    last_day: date
    amounts: Amounts

    def __str__(self) -> str:
        days = span(self.first_day, self.last_day)
        return f"{listed(self.names)} for {days} ({before_and_after(self.amounts)})"


@dataclass(frozen=True)
class MovedTotal:
    vendor: str
    variant: str | None  # where it is counted apart from the vendor's usual one
    billing_period: date
    currency: str
    before: Decimal
    after: Decimal

    def __str__(self) -> str:
        bill = f"{self.vendor} ({self.variant})" if self.variant else self.vendor
        return f"{bill}, {self.billing_period:%Y-%m}: {before_and_after([(self.currency, self.before, self.after)])}"


@dataclass(frozen=True)
class Entry:
    """The files of one delivery, under the names that they were given by."""

    files: tuple[str, ...]
    delivery: Delivery
    outcome: Outcome


@dataclass(frozen=True)
class SkippedFile:
    label: str
    reason: str


@dataclass(frozen=True)
class LoadReport:
    entries: list[Entry] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    displacements: list[Displacement] = field(default_factory=list)
    moved: list[MovedTotal] = field(default_factory=list)

    def replacements(self, entries: Sequence[Entry]) -> list[str]:
        """What these deliveries displaced, as sentences."""
        return [
            f"{entry.delivery.name} replaces {displacement}"
            for entry in entries
            for displacement in self.displacements
            if displacement.delivery_id == entry.delivery.id
        ]

    @property
    def effects(self) -> list[str]:
        """For a log: what was displaced, the notes, and the totals that moved."""
        return [*self.replacements(self.entries), *self.notes, *map(str, self.moved)]

    @property
    def taken(self) -> list[Delivery]:
        """The deliveries that are new to the store, and do not wait."""
        new = (Outcome.LOADED, Outcome.OUTRANKED, Outcome.EMPTY)
        return [entry.delivery for entry in self.entries if entry.outcome in new]


@dataclass(frozen=True)
class UnloadReport:
    delivery: Delivery
    restored: list[Delivery]  # count again
    emptied_days: list[date]  # some account had rows, and now has none
    pruned: list[Delivery]  # might count again, if they are loaded again
