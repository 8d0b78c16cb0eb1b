"""billing_raw as views over the raw store's files."""

from collections.abc import Collection, Mapping
from pathlib import Path

from billing_assets.engine import identifier, literal
from billing_assets.warehouse.interface import RawFiles


def raw_views(files: RawFiles) -> dict[str, str]:
    """The query behind each view."""
    views = {
        name: _select({**table.columns, "text_key": "ubigint"}, files.parts.get(name, {}).values())
        for name, table in files.tables.items()
    }
    slices = [files.winning_slices] if files.winning_slices else []
    return {**views, "winning_slices": _select(files.slice_columns, slices)}


def _select(columns: Mapping[str, str], files: Collection[Path]) -> str:
    if not files:
        nulls = ", ".join(f"null::{kind} as {identifier(name)}" for name, kind in columns.items())
        return f"select {nulls} where false"
    # The paths are relative, so that the workspace can be moved.
    paths = ", ".join(map(literal, files))
    return f"select {', '.join(map(identifier, columns))} from read_parquet([{paths}], hive_partitioning = false)"
