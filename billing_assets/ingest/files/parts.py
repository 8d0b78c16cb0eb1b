"""Brings export files into the store as parts: the original, its conformed rows and their summary."""

import shutil
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from billing_assets.atomic_files import flush_to_disk
from billing_assets.engine import literal
from billing_assets.errors import Refusal
from billing_assets.ingest.files.sources import Arrival, stamp_of
from billing_assets.ingest.raw_table import RawTable
from billing_assets.ingest.reading import Export, conform, recognise
from billing_assets.ingest.store.change import Change, read_sql
from billing_assets.ingest.store.folder import RawFolder, original_file, rows_file, slices_file
from billing_assets.ingest.store.records import Member, Part, digest

_SLOW_TO_READ_BYTES = 5_000_000


def member_for(arrival: Arrival, beside: Iterable[Member]) -> Member:
    """Two parts of one delivery with the same content are two sets of charges, so each gets its own id."""
    source, used = arrival.source, {member.part for member in beside}
    ids = (digest(source.content, source.from_name, occurrence)[:16] for occurrence in count())
    return Member(next(id_ for id_ in ids if id_ not in used), source.content, arrival.label, source.location)


def stage(change: Change, arrival: Arrival, part_id: str) -> Part:
    """The part, written to the store's incoming folder unless the store has it."""
    if part_id in change.catalog.parts:
        return change.catalog.parts[part_id]
    source, incoming = arrival.source, change.folder.incoming
    path = Path(source.path)
    if path.stat().st_size > _SLOW_TO_READ_BYTES:
        change.progress(f"Reading {arrival.label}")
    export = arrival.export or next(iter(recognise(path, source.member)), None)
    if isinstance(export, Export):
        with ThreadPoolExecutor(1) as meanwhile:  # copying takes one core, and would leave the others idle
            copied = meanwhile.submit(_keep_original, change.folder, path, source.original)
            conform(export, part_id, incoming / rows_file(part_id), change.engine_config)
            copied.result()
    if not isinstance(export, Export) or stamp_of(path) != source.stamp:
        raise Refusal(f"{arrival.label} changed while it was being read.\nLoad it again once it is written in full.")
    change.catalog.parts[part_id] = _summarise(change, export.layout.table, part_id, source.original)
    return change.catalog.parts[part_id]


def _keep_original(folder: RawFolder, path: Path, name: str) -> None:
    if not folder.find(original_file(name)).exists():
        shutil.copyfile(path, folder.incoming / original_file(name))
        flush_to_disk(folder.incoming / original_file(name))  # so that the commit need not wait for the disk


def _summarise(change: Change, table: RawTable, part_id: str, original: str) -> Part:
    rows, slices = (str(change.folder.incoming / file(part_id)) for file in (rows_file, slices_file))
    query = summary_sql(table, "row_hash")
    change.engine.execute(f"copy ({query}) to {literal(slices)} (format parquet)", {"rows": rows})
    [(row_count, first_day, last_day, variants)] = change.engine.execute(
        "select sum(row_count), min(usage_date), max(usage_date), list(distinct variant)"
        " from read_parquet(?, hive_partitioning = false)",
        [slices],
    ).fetchall()
    return Part(
        part_id, table.name, original, row_count or 0, first_day, last_day, first_variant(table, variants or ())
    )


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
