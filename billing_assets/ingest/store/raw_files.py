"""What the warehouse is handed: the tables of billing_raw, and the files behind them."""

from collections.abc import Mapping
from pathlib import Path

from billing_assets.ingest.raw_table import DUCKDB_TYPES, Kind, RawTable
from billing_assets.ingest.store.folder import rows_file, winners_file
from billing_assets.ingest.store.records import Catalog, Piece
from billing_assets.ingest.store.slices import WINNING_SLICE_COLUMNS
from billing_assets.ingest.vendors import raw_tables
from billing_assets.warehouse.interface import CopiedPart, RawFiles, TableSchema
from billing_assets.workspace.folder import Workspace


def raw_files(workspace: Workspace, catalog: Catalog) -> RawFiles:
    winners = catalog.winners
    copies = {piece.part: piece for each in catalog.copies.values() if each.in_warehouse for piece in each.parts}
    root = workspace.raw_dir.relative_to(workspace.state_dir)
    parts: dict[str, dict[str, Path]] = {
        table: {part: root / rows_file(part) for part in ids if part not in copies}
        for table, ids in winners.parts.items()
    }
    return RawFiles(
        tables={name: schema_of(table) for name, table in raw_tables().items()},
        parts=parts,
        revisions={part.id: part.revision for part in catalog.parts.values() if part.revision},
        slice_columns=_sql_types(WINNING_SLICE_COLUMNS),
        winning_slices=root / winners_file(winners.file) if winners.file else None,
        copies=tuple(map(as_copied_part, copies.values())),
    )


def schema_of(table: RawTable) -> TableSchema:
    return TableSchema(table.name, table.description, _sql_types(table.all_columns))


def as_copied_part(piece: Piece) -> CopiedPart:
    return CopiedPart(piece.part, schema_of(raw_tables()[piece.raw_table]), piece.rows, piece.table)


def _sql_types(columns: Mapping[str, Kind]) -> dict[str, str]:
    return {name: DUCKDB_TYPES[kind] for name, kind in columns.items()}
