"""billing_raw as views over the raw store's files."""

from collections.abc import Collection, Mapping
from pathlib import Path

from billing_assets.engine import identifier, literal
from billing_assets.ingest.raw_table import DUCKDB_TYPES, Kind, RawTable
from billing_assets.ingest.store.slices import WINNING_SLICE_COLUMNS
from billing_assets.ingest.vendors import raw_tables
from billing_assets.warehouse.interface import RawFiles


def raw_views(files: RawFiles) -> dict[str, str]:
    """The query behind each view."""
    views = {name: _rows(table, files) for name, table in raw_tables().items()}
    slices = _read([files.winning_slices]) if files.winning_slices else _no_rows(WINNING_SLICE_COLUMNS)
    return {**views, "winning_slices": f"from {slices}"}


def _rows(table: RawTable, files: RawFiles) -> str:
    parts = files.parts.get(table.name, {})
    keyed = [path for part, path in parts.items() if part not in files.parts_without_text_key]
    unkeyed = [path for part, path in parts.items() if part in files.parts_without_text_key]
    with_key = f"select {', '.join(map(identifier, table.all_columns))}, {table.text_key_sql} as text_key"
    selects = []
    if keyed:
        selects.append(f"select * exclude (row_hash) from {_read(keyed)}")
    if unkeyed:
        selects.append(f"{with_key} from {_read(unkeyed)}")
    return " union all ".join(selects) or f"{with_key} from {_no_rows(table.all_columns)}"


def _read(files: Collection[Path]) -> str:
    # The paths are relative, so that the workspace can be moved.
    return f"read_parquet([{', '.join(map(literal, files))}], hive_partitioning = false)"


def _no_rows(columns: Mapping[str, Kind]) -> str:
    empty = ", ".join(f"null::{DUCKDB_TYPES[kind]} as {identifier(name)}" for name, kind in columns.items())
    return f"(select {empty} where false)"
