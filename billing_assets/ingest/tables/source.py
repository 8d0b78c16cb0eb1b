"""What an entry of [sources] can be asked, on either engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import pyarrow as pa

from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.records import Piece, TableCopy

Since = Mapping[str, date]  # by vendor; one that is absent is read in full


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

    def lost(self, known: TableCopy) -> list[Piece]:
        """The pieces whose copies are gone."""
        return []

    def bytes_billed(self) -> int:
        """So far, for all the sources that were opened with this one."""
        return 0
