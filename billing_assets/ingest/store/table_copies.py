"""The store's copies of tables that another job fills, and how they meet the deliveries."""

import uuid
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime

import pyarrow as pa

from billing_assets.engine import literal
from billing_assets.ingest.raw_table import RawTable, Replacement
from billing_assets.ingest.store.change import Change, read_sql
from billing_assets.ingest.store.folder import rows_file, slices_file
from billing_assets.ingest.store.records import Piece, TableCopy, digest
from billing_assets.ingest.store.summaries import summary_sql
from billing_assets.ingest.vendors import raw_tables

# What summarise_part.sql gives.
PART_SLICES = pa.schema(
    {
        "part_id": pa.string(),
        "usage_date": pa.date32(),
        **dict.fromkeys(("scope", "vendor", "account_id", "payer_account_id"), pa.string()),
        "billing_period": pa.date32(),
        "variant": pa.string(),
        "row_count": pa.int64(),
        "row_digest": pa.decimal128(38, 0),
    }
)
_PIECES = pa.schema(
    {
        **dict.fromkeys(("part_id", "raw_table", "source_table", "delivery_id", "usual_variant"), pa.string()),
        "precedence": pa.int64(),
    }
)


def summarise_piece(change: Change, table: RawTable, part: str) -> pa.Table:
    rows = str(change.folder.incoming / rows_file(part))
    slices = change.engine.sql(summary_sql(table, hash_with_line_id(table)), params={"rows": rows})
    return slices.to_arrow_table().cast(PART_SLICES)


def hash_with_line_id(table: RawTable) -> str:
    """Line ids count too: the old copy is dropped, so the facts must lead to the new one."""
    return replace(table, volatile=()).row_hash_sql()


def store_slices(change: Change, pieces: Collection[Piece], copied: pa.Table, known: TableCopy | None) -> str:
    """Write the slices of all `pieces` to one file, and return its id. Those not in `copied` are `known`."""
    engine, file_id = change.engine, uuid.uuid4().hex
    labels = {"part_id": [piece.part for piece in pieces], "source_file": [piece.label for piece in pieces]}
    engine.register("copied", copied)
    engine.register("labels", pa.table(labels, pa.schema(dict.fromkeys(labels, pa.string()))))
    engine.execute(
        "create or replace temp table known as"
        " select *, null::varchar as source_file, null::timestamp as loaded_at from copied limit 0"
    )
    if known:
        file = str(change.folder.find(slices_file(known.slices)))
        engine.execute("insert into known by name from read_parquet(?, hive_partitioning = false)", [file])
    target = literal(change.folder.incoming / slices_file(file_id))
    now = datetime.now(UTC).replace(tzinfo=None)
    engine.execute(f"copy ({read_sql('copied_slices')}) to {target} (format parquet)", {"now": now})
    return file_id


def add_copied_slices(change: Change, roles: Mapping[str, str]) -> None:
    """Let the tables take their days from the deliveries that won them. `roles` is by raw table."""
    copies, engine = change.catalog.copies, change.engine
    if not copies:
        return
    tables = raw_tables()
    pieces = [
        (_standing(each, piece, tables[piece.raw_table]), piece) for each in copies.values() for piece in each.pieces
    ]
    precedence = {standing: at for at, standing in enumerate(sorted({standing for standing, _ in pieces}))}
    rows = [
        {
            "part_id": piece.part,
            "raw_table": piece.raw_table,
            "source_table": piece.table,
            "delivery_id": digest(piece.table)[:12],
            "usual_variant": piece.usual_variant,
            "precedence": precedence[standing],
        }
        for standing, piece in pieces
    ]
    engine.register("pieces", pa.Table.from_pylist(rows, _PIECES))
    engine.register("kinds", pa.Table.from_pylist([_kind(table, roles[name]) for name, table in tables.items()]))
    engine.execute(
        "create or replace temp table copied_slices as from read_parquet(?, hive_partitioning = false)",
        [[str(change.folder.find(slices_file(each.slices))) for each in copies.values()]],
    )
    change.run_sql("add_copied_slices")


def _standing(copy: TableCopy, piece: Piece, table: RawTable) -> tuple[int, int]:
    """Lower wins. Tables of one wildcard are like files: a later one restates, unless the vendor only appends."""
    return copy.place, -piece.shard if table.replacement is Replacement.SPAN else 0


def _kind(table: RawTable, role: str) -> dict[str, object]:
    return {
        "raw_table": table.name,
        "role": role,
        "restates_days": table.replacement is Replacement.SPAN,
        "batch_spans_accounts": table.batch_spans_accounts,
        "variants": list(table.variants.names) if table.variants else [],
        "has_lanes": bool(table.variants and table.variants.win_separately),
    }
