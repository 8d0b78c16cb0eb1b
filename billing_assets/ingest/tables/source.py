"""What an entry of [sources] can be asked, on either engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

import pyarrow as pa

from billing_assets.ingest.raw_table import RawTable
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.records import Piece, TableCopy

Since = Mapping[str, date]  # by vendor; one that is absent is read in full
TimeRanges = Mapping[str, Mapping[str, list[datetime]]]  # by part and column, the first and last time, if it has any


@dataclass(frozen=True)
class Look:
    """What metadata says. It costs nothing, and holds up no other job."""

    stamp: str
    modified_at: float


@dataclass(frozen=True)
class Survey:
    pieces: list[Piece]  # all that there are now, each with its stamp
    raw_tables: tuple[str, ...]
    is_complete: bool
    readings: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Copied:
    pieces: list[Piece]  # with their parts and row counts
    slices: pa.Table


class Source(ABC):
    name: str
    in_warehouse = False

    @abstractmethod
    def look(self) -> Look: ...

    @abstractmethod
    def survey(self, known: TableCopy | None, since: Since) -> Survey:
        """Writes nothing, and refuses a table that cannot be used. Pieces before `since` may be taken as known."""

    @abstractmethod
    def copy(self, change: Change, pieces: Sequence[Piece]) -> Iterator[Copied]:
        """Follows `survey`."""

    @abstractmethod
    def copy_again(self, change: Change, piece: Piece, where: str) -> Copied:
        """A new part, with some rows of the piece's own copy."""

    @abstractmethod
    def query_copies(self, change: Change, table: RawTable, pieces: Sequence[Piece], sql: str) -> Iterable[Any]:
        """The rows of a query, in which `copies` holds the rows of these pieces."""

    @abstractmethod
    def literal(self, text: str) -> str: ...

    def time_ranges(self, change: Change, table: RawTable, pieces: Sequence[Piece], columns: list[str]) -> TimeRanges:
        ends = ", ".join(f"cast({end}({column}) as timestamp)" for column in columns for end in ("min", "max"))
        found = self.query_copies(change, table, pieces, f"select part_id, {ends} from copies group by part_id")
        return {
            part: {
                column: [time.replace(tzinfo=None) for time in times[2 * at : 2 * at + 2] if time]
                for at, column in enumerate(columns)
            }
            for part, *times in found
        }

    def leaves_out(self, piece: Piece) -> bool:
        """Whether the settings say not to read it, so that its absence is no expiry."""
        return False

    def lost(self, known: TableCopy) -> list[Piece]:
        """The pieces whose copies are gone."""
        return []

    def bytes_billed(self) -> int:
        """So far, for all the sources that were opened with this one."""
        return 0
