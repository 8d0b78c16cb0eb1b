"""What the raw tables hold, and whether that is recent. Nothing here takes the lock or queries the warehouse."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import pairwise
from statistics import median_low

from billing_assets.ingest.reported_days import answered_days, charged_days
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.ingest.vendors import raw_tables
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.settings import Settings

_DAYS_THAT_SHOW_A_RHYTHM = 6
_SHORTEST_MONTH, _LONGEST_MONTH = 28, 31


@dataclass(frozen=True)
class TableObservation:
    rows: int
    newest_day: date | None
    version: str


@dataclass(frozen=True)
class VendorObservation:
    through: date | None  # the newest day that the vendor has reported on, with or without cost
    usual_gap: int  # in days: 1 for a daily export, 31 for a monthly invoice


@dataclass(frozen=True)
class Observations:
    today: date
    tables: dict[str, TableObservation]  # those with rows
    vendors: dict[str, VendorObservation]  # those in use


def observe_raw(workspace: Workspace, today: date | None = None) -> Observations:
    today = today or datetime.now(UTC).date()
    store = RawStore(workspace)
    summaries = store.table_summary()
    tables = {name: TableObservation(found.rows, found.last_day, found.digest) for name, found in summaries.items()}
    copied = {raw_tables()[name].vendor for each in store.table_copies().values() for name in each.raw_tables}
    charged, answered = charged_days(workspace), answered_days(workspace)
    in_use = {*charged, *answered, *workspace.settings.fetch.vendors, *filter(None, copied)}
    vendors = {
        vendor: _observe_vendor({*charged.get(vendor, ()), *answered.get(vendor, ())}) for vendor in sorted(in_use)
    }
    return Observations(today, tables, vendors)


def _observe_vendor(days: set[date]) -> VendorObservation:
    recent = sorted(days)[-_DAYS_THAT_SHOW_A_RHYTHM:]
    gap = median_low([(later - earlier).days for earlier, later in pairwise(recent)] or [1])
    return VendorObservation(max(recent, default=None), gap if gap < _SHORTEST_MONTH else _LONGEST_MONTH)


def stale_vendors(observed: Observations, settings: Settings) -> list[str]:
    """The Freshness check. A message stays the same from day to day, so that it is sent once."""
    messages = []
    for vendor, seen in observed.vendors.items():
        usual = settings.checks.freshness_days + seen.usual_gap - 1
        allowed = settings.schedule.freshness_days_by_vendor.get(vendor, usual)
        if allowed and seen.through is None:
            messages.append(f"{vendor}: no data has arrived yet. Its cost is missing, not zero.")
        elif allowed and seen.through and (observed.today - seen.through).days > allowed:
            messages.append(
                f"{vendor}: data ends on {seen.through}, more than {allowed} days ago. Later cost is missing, not zero."
            )
    return messages
