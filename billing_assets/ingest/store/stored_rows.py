"""Brings stored rows into today's columns where there is no original to read. New columns stay empty."""

from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from billing_assets.ingest.layout import Layout
from billing_assets.ingest.raw_table import RawTable
from billing_assets.ingest.reading import conform
from billing_assets.ingest.reading.export import Scan
from billing_assets.ingest.reading.parquet import ParquetExport
from billing_assets.ingest.reading.source import Source
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.folder import rows_file


class _StoredRows(ParquetExport):
    def scan(self, connection: DuckDBPyConnection, scratch: Path) -> Scan:
        """Each row keeps its number in the original."""
        scan = super().scan(connection, scratch)
        number = scan.cells[scan.header.names.index("source_row")]
        return replace(scan, relation=f"(select * replace ({number} as source_row) from {scan.relation})")


def carry_over(change: Change, table: RawTable, stored_part: str, new_part: str) -> None:
    """Write the rows of a committed part to the incoming folder. They go through the reader, as any Parquet file."""
    folder, as_stored = change.folder, Layout(name=table.name, table=table, signature=())
    export = _StoredRows(Source(folder.root / rows_file(stored_part)), as_stored)
    conform(export, new_part, folder.incoming / rows_file(new_part), change.engine_config)
