"""What a load or an unload did."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from billing_assets.ingest.store.records import Delivery


class Outcome(StrEnum):
    LOADED = "loaded"
    OUTRANKED = "loaded, but another delivery wins its days"
    EMPTY = "no rows"
    KNOWN = "loaded before"
    LEFT_OUT = "unloaded earlier, left out"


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

    @property
    def taken(self) -> list[Delivery]:
        """The deliveries that are new to the store."""
        return [entry.delivery for entry in self.entries if entry.outcome not in (Outcome.KNOWN, Outcome.LEFT_OUT)]


@dataclass(frozen=True)
class UnloadReport:
    delivery: Delivery
    restored: list[Delivery]  # count again
    emptied_days: list[date]  # some account had rows, and now has none
    pruned: list[Delivery]  # might count again, if they are loaded again
