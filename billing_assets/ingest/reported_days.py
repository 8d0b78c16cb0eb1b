"""The days on which each vendor has reported. A day after the one on which it was loaded is not among them."""

from collections import defaultdict
from datetime import date, timedelta

import pyarrow.parquet as pq

from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.workspace.folder import Workspace


def charged_days(workspace: Workspace) -> dict[str, set[date]]:
    """Those with cost. A vendor whose charges are all dated ahead has none."""
    loaded = _last_loaded(workspace)
    return {
        vendor: {day for day in days if day <= loaded[vendor].get(day, day)}
        for vendor, days in RawStore(workspace).vendor_days().items()
    }


def answered_days(workspace: Workspace) -> dict[str, set[date]]:
    """Those for which the vendor was asked, even if they cost nothing: the days of a pull, or of a snapshot."""
    store, answered = RawStore(workspace), defaultdict[str, set[date]](set)
    for vendor, days in store.snapshot_days().items():
        last_load = max(_last_loaded(workspace)[vendor].values(), default=date.min)
        answered[vendor].update(day for day in days if day <= last_load)
    for delivery in store.deliveries():
        if (covers := delivery.covers) and delivery.competes:
            count = (min(covers.last_day, delivery.loaded_at.date()) - covers.first_day).days + 1
            answered[covers.vendor].update(covers.first_day + timedelta(days=offset) for offset in range(count))
    return {vendor: days for vendor, days in answered.items() if days}


def _last_loaded(workspace: Workspace) -> defaultdict[str, dict[date, date]]:
    """For each vendor and usage day, the last day on which rows that count were loaded."""
    loaded = defaultdict[str, dict[date, date]](dict)
    if file := RawStore(workspace).files().winning_slices:
        slices = pq.ParquetFile(workspace.state_dir / file).read(["vendor", "usage_date", "loaded_at"])
        for row in slices.group_by(["vendor", "usage_date"]).aggregate([("loaded_at", "max")]).to_pylist():
            loaded[row["vendor"]][row["usage_date"]] = row["loaded_at_max"].date()
    return loaded
