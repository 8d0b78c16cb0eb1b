"""Keeps the rows that a table forgets, so that its retention does not erase cost history.

A row has expired when it has left the table and is older than all that remain. Its copy stays, as one more piece of
the table, until the table has rows for its slice again or the user takes it back. Any other row that leaves is gone.
"""

import re
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.resources import files

import duckdb
import pyarrow as pa

from billing_assets.ingest.raw_table import Kind, RawTable
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.folder import slices_file
from billing_assets.ingest.store.records import Piece, TableCopy
from billing_assets.ingest.tables.recognition import ARRIVAL_COLUMNS
from billing_assets.ingest.tables.source import Copied, Source, TimeRanges
from billing_assets.ingest.vendors import raw_tables


@dataclass(frozen=True)
class Expiry:
    """One reading of one entry of [sources]. Its methods follow `pieces`, from top to bottom."""

    change: Change
    source: Source
    last: TableCopy
    live: list[Piece]  # what the table holds now
    slices: list[pa.Table]  # of the parts that this reading has made

    def pieces(self, held: Sequence[Piece]) -> list[Piece]:
        """The expired pieces, old and new. `held` are those of the last reading whose copies are still there."""
        live = {piece.part for piece in self.live}
        held = [piece for piece in held if not self.source.leaves_out(piece)]
        earlier = [piece for piece in held if piece.expiry]
        gone = [piece for piece in held if not piece.expiry and piece.part not in live]
        if not earlier and not gone:
            return []
        whole = [piece for piece in gone if self._is_before_the_oldest(piece)]
        cut = list(self._oldest_rows_of([piece for piece in gone if piece not in whole], gone))
        expiry_id = uuid.uuid4().hex[:12]
        expired = [*earlier, *(replace(piece, expiry=expiry_id) for piece in (*whole, *cut))]
        expired = list(self._without_returned(expired, gone, newly_expired=[*whole, *cut]))
        self._announce([piece for piece in expired if piece.expiry == expiry_id])
        return expired

    def _is_before_the_oldest(self, piece: Piece) -> bool:
        """Whether it is an expired partition or a dropped shard. Keys of different lengths cannot be compared."""
        dated = [each for each in self.live if each.rows and (each.shard or each.key.isdigit())]
        if not dated:
            return not any(each.rows for each in self.live)
        oldest = min(dated, key=lambda each: (each.shard, each.key))
        if piece.shard != oldest.shard:
            return piece.shard < oldest.shard
        return len(piece.key) == len(oldest.key) and piece.key < oldest.key

    def _oldest_rows_of(self, replaced: list[Piece], gone: list[Piece]) -> Iterator[Piece]:
        """A piece may be a month or the whole table, and lose its rows a day or an hour at a time."""
        balance = self._balance(gone, [piece for piece in gone if piece not in replaced], [])
        shrunk = {part for (parts,) in balance.filter("now < before").project("parts").fetchall() for part in parts}
        for name in {piece.raw_table for piece in replaced if piece.part in shrunk}:
            table, old, new = raw_tables()[name], _of_table(name, replaced), _of_table(name, self.live)
            if not new:
                continue
            columns = _time_columns(table)
            ranges = self.source.time_ranges(self.change, table, [*old, *new], columns)
            horizon = {}
            for column in columns:
                earliest = min(_times(ranges, new, column), default=None)
                # If every row has a later time than any had before, they were rewritten and have not aged.
                if earliest and (column == "usage_date" or any(at >= earliest for at in _times(ranges, old, column))):
                    horizon[column] = earliest
            older = " or ".join(f"cast({column} as timestamp) < timestamp '{at}'" for column, at in horizon.items())
            for piece in old:
                if any(time < at for column, at in horizon.items() for time in _times(ranges, [piece], column)):
                    yield from self._kept(self.source.copy_again(self.change, piece, older))

    def _without_returned(self, expired: list[Piece], gone: list[Piece], newly_expired: list[Piece]) -> Iterator[Piece]:
        """Slices that the table holds again, as after a reload, must not count twice."""
        balance = self._balance(gone, newly_expired, expired)
        returned = balance.filter("expired > 0 and now > before and (before = 0 or now - before >= expired)")
        by_part = returned.project("unnest(parts) as part, slice").aggregate("part, list(slice)")
        slices_of = dict(by_part.fetchall())
        for piece in expired:
            if slices := slices_of.get(piece.part):
                listed = ", ".join(map(self.source.literal, slices))
                others = f"concat(cast(usage_date as string), scope) not in ({listed})"
                yield from self._kept(self.source.copy_again(self.change, piece, others))
            else:
                yield piece

    def _announce(self, pieces: list[Piece]) -> None:
        if not pieces:
            return
        self._gather_slices()
        [(first, last)] = self.change.engine.execute(
            "select min(usage_date), max(usage_date) from all_slices where part_id in (select unnest(?::text[]))",
            [[piece.part for piece in pieces]],
        ).fetchall()
        self.change.progress(
            f"{self.source.name} has dropped its oldest rows, of {first} to {last}. They still count here."
            f" If they were wrong, `billing unload {pieces[0].expiry}` takes them back."
        )

    def _kept(self, copied: Copied) -> list[Piece]:
        self.slices.append(copied.slices)
        return [piece for piece in copied.pieces if piece.rows]

    def _balance(self, gone: list[Piece], newly_expired: list[Piece], expired: list[Piece]) -> duckdb.DuckDBPyRelation:
        self._gather_slices()
        was_live = {piece.part for piece in self.last.parts}
        groups = {
            "live": self.live,
            "were_live": [*gone, *(piece for piece in self.live if piece.part in was_live)],
            "newly_expired": newly_expired,
            "expired": expired,
        }
        query = files(__package__).joinpath("slice_balance.sql").read_text(encoding="utf-8")
        parameters = {name: [piece.part for piece in pieces] for name, pieces in groups.items()}
        self.change.engine.execute(f"create or replace temp table balance as {query}", parameters)
        return self.change.engine.table("balance")

    def _gather_slices(self) -> None:
        self.change.engine.register("new_slices", pa.concat_tables(self.slices))
        self.change.engine.execute(
            "create or replace temp table all_slices as"
            " from new_slices union all by name from read_parquet(?, hive_partitioning = false)",
            [str(self.change.folder.find(slices_file(self.last.slices)))],
        )


def _of_table(name: str, pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.raw_table == name and piece.rows]


def _time_columns(table: RawTable) -> list[str]:
    """Those by which a table's owner may let rows expire."""
    named = {*ARRIVAL_COLUMNS.get(table.vendor or "", ()), *re.findall(r"\w+", table.usage_date_sql)}
    times = [column for column, kind in table.columns.items() if kind in (Kind.DATE, Kind.TIMESTAMP)]
    return ["usage_date", *(column for column in times if column in named)]


def _times(ranges: TimeRanges, pieces: list[Piece], column: str) -> list[datetime]:
    return [time for piece in pieces for time in ranges[piece.part][column]]
