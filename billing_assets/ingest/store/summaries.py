"""Sums a part's rows up by slice. Which deliveries count is decided from these summaries."""

from collections.abc import Collection
from dataclasses import replace

from billing_assets.engine import literal
from billing_assets.ingest.raw_table import RawTable
from billing_assets.ingest.store.change import Change, read_sql
from billing_assets.ingest.store.folder import rows_file, slices_file
from billing_assets.ingest.store.records import Part


def summarise(change: Change, table: RawTable, part: Part) -> Part:
    """Write the slices of a part whose rows are in the incoming folder. Returns it with what they show."""
    rows, slices = (str(change.folder.incoming / file(part.id)) for file in (rows_file, slices_file))
    query = summary_sql(table, "row_hash")
    change.engine.execute(f"copy ({query}) to {literal(slices)} (format parquet)", {"rows": rows})
    [(row_count, first_day, last_day, variants)] = change.engine.execute(
        "select sum(row_count), min(usage_date), max(usage_date), list(distinct variant)"
        " from read_parquet(?, hive_partitioning = false)",
        [slices],
    ).fetchall()
    variant = first_variant(table, variants or ())
    return replace(part, rows=row_count or 0, first_day=first_day, last_day=last_day, variant=variant)


def summary_sql(table: RawTable, row_hash: str) -> str:
    return read_sql("summarise_part").format(
        vendor=table.vendor_sql or literal(table.vendor),
        account=table.account_sql,
        payer=table.payer_sql,
        billing_period=table.billing_period_sql,
        variant=table.variants.rows_sql if table.variants else "null",
        row_hash=row_hash,
    )


def first_variant(table: RawTable, found: Collection[str | None]) -> str | None:
    return next((name for name in table.variants.names if name in found), None) if table.variants else None
