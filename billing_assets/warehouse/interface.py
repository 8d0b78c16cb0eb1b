"""What the pipeline needs from a warehouse."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from billing_assets.workspace.folder import Workspace

if TYPE_CHECKING:
    import pyarrow as pa

RAW, NORM, ATTRIB, MARTS, CHECKS = "billing_raw", "billing_norm", "billing_attrib", "billing_marts", "billing_checks"
DRAFTS = "billing_drafts"  # on BigQuery, where dbt builds the marts


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Scan:
    """What a build is expected to read, where reading is billed."""

    total_bytes: int
    shares: Mapping[date, float]  # how much of one query's allowance each day takes


class Warehouse(ABC):
    """Methods that write expect the caller to hold the workspace's lock."""

    workspace: Workspace
    most_months_per_call: int | None = None  # a run that touches more calendar months is split
    bytes_billed = 0  # for the statements that this object has run

    def check_access(self, raw_tables: Collection[str] = ()) -> None:  # noqa: B027
        """Refuse now if a write, or one to these tables of billing_raw, would be refused later."""

    @property
    @abstractmethod
    def identity(self) -> str:
        """Names these tables among all others. What was built is recorded under it."""

    @abstractmethod
    def query(self, sql: str, parameters: Mapping[str, object] | None = None) -> Result:
        """Run one read-only statement. Tables are `dataset.table`, parameters are `@name`."""

    def query_table(self, sql: str, parameters: Mapping[str, object]) -> "pa.Table":
        """Like `query`, for results with too many rows to handle one by one."""
        import pyarrow as pa

        result = self.query(sql, parameters)
        return pa.table({name: [row[place] for row in result.rows] for place, name in enumerate(result.columns)})

    @contextmanager
    def streaming(self, sql: str) -> Iterator[tuple[list[str], Iterable[tuple[Any, ...]]]]:
        """Like `query`, for results that may not fit in memory: the columns, and the rows as they come."""
        result = self.query(sql)
        yield result.columns, result.rows

    @abstractmethod
    def is_built(self) -> bool:
        """Whether the facts exist. If they were dropped, every day is out of date."""

    def change_stamp(self, tables: Collection[str]) -> str | None:
        """Where reading is billed: a value from metadata that changes whenever one of these tables does."""
        return None

    def expected_scan(self, days: Collection[date], read_again: Collection[date]) -> Scan:
        """Of a build of these days, of which some have all their lines read."""
        return Scan(0, {})

    def with_way_out(self, error: str) -> str:
        """What dbt said, and what to do about it if that is known."""
        return error

    def copies_of(self, table: str) -> list[str]:
        """The names under which a query finds each stored copy of this table."""
        return [table]

    @abstractmethod
    def sync_raw(self, files: "RawFiles") -> None:
        """Make billing_raw show these files. Safe to repeat."""

    @abstractmethod
    def write_inputs(self, tables: Mapping[str, "pa.Table"]) -> None:
        """Replace these small tables of billing_raw."""

    @abstractmethod
    def write_mart(self, name: str, table: "pa.Table") -> None:
        """Replace a small table of billing_marts that dbt does not make. It is published like the others."""

    @abstractmethod
    def drop(self, dataset: str, name: str) -> None:
        """Remove this table or view, if it is there."""

    @abstractmethod
    def dbt_profile(self) -> dict[str, Any]:
        """The output of dbt's profile. Relative paths start at the workspace's state/dbt."""

    @abstractmethod
    def publish(self, marts: Mapping[str, str | None], months: Collection[date] | None) -> None:
        """Show readers the new numbers of these marts, each named with its date column if it has one.

        Only rows in `months` changed; None means that any may have.
        """

    def publish_grants(self, marts: Collection[str]) -> None:  # noqa: B027
        """Give these published marts the grants that dbt gave the tables that it built."""

    @abstractmethod
    def last_publication(self) -> str | None:
        """A name that changes with each `publish`, or None before the first. It asks no server."""


@dataclass(frozen=True)
class TableSchema:
    name: str
    description: str
    columns: Mapping[str, str]  # with their types, as DuckDB writes them


@dataclass(frozen=True)
class CopiedPart:
    """Rows that were copied from another table of the warehouse, and have no file."""

    id: str
    table: TableSchema
    rows: int
    source: str


@dataclass(frozen=True)
class RawFiles:
    """The tables of billing_raw, and the Parquet files behind them, relative to the workspace's state folder."""

    tables: Mapping[str, TableSchema]
    parts: Mapping[str, Mapping[str, Path]]  # raw table -> part id -> file; only parts with a winning slice
    revisions: Mapping[str, str]  # by part id, for files that were rewritten. It changes with their rows.
    slice_columns: Mapping[str, str]
    winning_slices: Path | None
    copies: Collection[CopiedPart]  # winning or not
