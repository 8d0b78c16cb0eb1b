"""What a file turned out to be."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection
from duckdb.sqltypes import DuckDBPyType

from billing_assets.errors import Refusal
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.reading.header import Header
from billing_assets.ingest.reading.source import FETCH_AGAIN, Source


@dataclass(frozen=True)
class Scan:
    """How DuckDB reads a file's cells. `relation` also has the column source_row."""

    relation: str
    header: Header
    cells: Sequence[str]  # SQL for each of the header's columns
    types: Sequence[DuckDBPyType] | None = None  # None where all are text
    delimited: bool = False  # may hold NULL, empty rows and repeated headers
    separator: str | None = None  # between cells: it suggests a decimal mark
    has_stored_dates: bool = False  # a workbook: its spreadsheet chose the order of day and month


@dataclass(frozen=True)
class _Found:
    source: Source

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def member(self) -> str | None:
        """Its name inside a zip."""
        return self.source.member

    @property
    def name(self) -> str:
        """The member's or the file's own name, without folders."""
        return self.source.name

    @property
    def label(self) -> str:
        """For messages: the path, and the member if any."""
        return self.source.label


@dataclass(frozen=True)
class Skipped(_Found):
    reason: str
    is_vendors_own: bool = False  # such as a price sheet, which may come with a manifest as an export does


@dataclass(frozen=True)
class Export(_Found, ABC):
    layout: Layout

    @abstractmethod
    def scan(self, connection: DuckDBPyConnection, scratch: Path) -> Scan: ...

    def mended(self, scratch: Path, complaint: str) -> "Export":
        """After DuckDB has failed to parse the file: a copy that it can parse, or else a refusal."""
        raise self.unreadable(complaint)

    def unreadable(self, complaint: str) -> Refusal:
        return self.source.refusal(f"the file is cut off or damaged ({complaint.splitlines()[0][:200]})", FETCH_AGAIN)

    def row_refusal(self, source_row: int, fault: str, way_out: str) -> Refusal:
        return self.source.refusal(fault, way_out, f"row {source_row}")


def numbered(file: str) -> str:
    """Its rows with `source_row`. Numbering takes one thread. Materialized, the rows are then conformed by all."""
    return f"(with numbered as materialized (select *, row_number() over () as source_row from {file}) from numbered)"
