"""Why a month should not be closed yet."""

import math
from collections.abc import Iterator
from datetime import date

from billing_assets.answers.missing_data import gaps, unbuilt_changes, waiting_deliveries, waiting_exports
from billing_assets.build.days import describe
from billing_assets.build.staleness import Staleness
from billing_assets.closes.record import last_day, next_month
from billing_assets.ingest.files.buckets.watch import WatchedBuckets
from billing_assets.ingest.tables.observe import unread_changes
from billing_assets.warehouse.interface import MARTS, Warehouse
from billing_assets.workspace.folder import Workspace

_DECIDING_MARTS = ("mart_journal", "mart_invoice_reconciliation", "mart_vendor_progress")


def reasons_to_wait(warehouse: Warehouse, stale: Staleness, month: date, today: date) -> list[str]:
    return [
        *([f"The month is not over. It can be closed from {next_month(month)} on."] * (today <= last_day(month))),
        *_missing_data(warehouse, month),
        *unbuilt_changes(stale, month, _DECIDING_MARTS),
        *waiting_for(warehouse.workspace, month),
        *_differing_invoices(warehouse, month),
    ]


def _missing_data(warehouse: Warehouse, month: date) -> Iterator[str]:
    sql = f"select vendor, data_through from {MARTS}.mart_vendor_progress where is_awaited and settled_through < @last"
    for vendor, through in sorted(warehouse.query(sql, {"last": last_day(month)}).rows):
        yield (
            f"{vendor} reports daily, and its data stops on {through}. Load the rest, or if you no longer use it,"
            " give it 0 in schedule.freshness_days_by_vendor."
        )
    for vendor, days in gaps(warehouse, month).items():
        yield f"{vendor} reports daily, and has no usage on {describe(days)}. Load those days."


def waiting_for(workspace: Workspace, month: date) -> Iterator[str]:
    for delivery in waiting_deliveries(workspace, month):
        yield f"A delivery waits: {delivery.remark or delivery.name}"
    for name in waiting_exports(workspace):
        yield f"A delivery waits in the watched folder: {name}. Load it, or take it away."
    buckets = WatchedBuckets(workspace)
    poll = buckets.poll(math.inf)
    if poll.new:
        yield f"A delivery waits in a bucket: {poll.new[0].address}. `billing run` loads it, once it is whole."
    yield from dict.fromkeys([*poll.faults, *buckets.warnings()])
    for name in unread_changes(workspace):
        yield f"A delivery waits: {name} has changed since it was last read. `billing run` reads it."


def _differing_invoices(warehouse: Warehouse, month: date) -> Iterator[str]:
    sql = f"select * from {MARTS}.mart_invoice_reconciliation where billing_period = @month and status != 'ok'"
    for row in sorted(warehouse.query(sql, {"month": month}).records(), key=str):
        name = " ".join(filter(None, ["invoice", row.get("invoice_id")]))
        computed = row["computed_amount"]
        if row["status"] == "unlisted":
            yield (
                f"The {name} of {row['vendor']}, payer {row['payer_account_id']}, with charges of {computed:,.2f}"
                f" {row['currency']}, is not in config/invoices.csv."
            )
            continue
        found = "it cannot be held against any charges" if computed is None else f"the charges are {computed:,.2f}"
        yield (
            f"The {name} of {row['vendor']}, payer {row['payer_account_id']}, differs: it says"
            f" {row['invoice_amount']:,.2f} {row['currency']}, and {found}."
        )
