"""Brings the raw store up to date with the tables named in billing.toml."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

import pyarrow as pa

from billing_assets.errors import Refusal
from billing_assets.ingest.store.change import Change, changing
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.ingest.store.records import Piece, TableCopy
from billing_assets.ingest.store.table_copies import PART_SLICES, store_slices
from billing_assets.ingest.store.versions import copy_reader_digest
from billing_assets.ingest.store.winners import decide
from billing_assets.ingest.tables.duckdb_file import DuckDBSource
from billing_assets.ingest.tables.expired_rows import with_only
from billing_assets.ingest.tables.expiry import Expiry
from billing_assets.ingest.tables.source import Look, Since, Source, Survey
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.lock import take_turn


@dataclass(frozen=True)
class Observed:
    copied: list[Piece]
    bytes_billed: int


@dataclass(frozen=True)
class _Reading:
    source: Source
    look: Look
    survey: Survey
    lost: list[Piece]


def observe(
    workspace: Workspace,
    since: Since | None = None,
    progress: Callable[[str], object] = lambda _: None,
    *,
    only_if_changed: bool = False,
) -> Observed:
    """Copy what changed, for all tables or for none. Every run starts here, so it first upgrades the store.

    Metadata is always compared in full. `since` bounds only the tables whose rows must be read to find a change,
    and `only_if_changed` leaves those alone unless their metadata changed too.
    """
    with take_turn(workspace, progress), _open_sources(workspace) as sources:
        store = RawStore(workspace)
        store.upgrade(progress)
        known = store.table_copies()
        readings = {}
        for source, look in [(source, source.look()) for source in sources]:
            last = known.get(source.name)
            lost = source.lost(last) if last else []
            if not last or last.stamp != look.stamp or lost or not (last.is_complete or only_if_changed):
                progress(f"Looking for changes in {source.name}")
                readings[source.name] = _Reading(source, look, source.survey(last, since or {}), lost)
        if not readings and [source.name for source in sources] == _named(known):
            return Observed([], 0)
        with changing(workspace, progress) as change:
            read = {name: _take_in(change, reading, known.get(name)) for name, reading in readings.items()}
            now = {each.name: replace((known | read)[each.name], place=at) for at, each in enumerate(sources)}
            now |= _retire(change, {name: copy for name, copy in known.items() if name not in now}, len(now))
            change.catalog.copies = now
            if _what_counts(now) != _what_counts(known):
                decide(change)
    old = {piece.part for copy in known.values() for piece in copy.parts}
    copied = [piece for copy in now.values() for piece in copy.parts if piece.part not in old and not piece.expiry]
    return Observed(copied, max((source.bytes_billed() for source in sources), default=0))


def unread_changes(workspace: Workspace) -> dict[str, Look]:
    """The entries that were added, moved, removed or written to since they were read. Takes no lock."""
    known = RawStore(workspace).table_copies()
    with _open_sources(workspace) as sources:
        looks = {source.name: source.look() for source in sources}
    changed = {
        name: look
        for place, (name, look) in enumerate(looks.items())
        if name not in known or (known[name].place, known[name].stamp) != (place, look.stamp)
    }
    return changed | {name: Look("removed", 0) for name in _named(known) if name not in looks}


@contextmanager
def _open_sources(workspace: Workspace) -> Iterator[Sequence[Source]]:
    settings = workspace.settings
    sources: list[Source] = []
    with ExitStack() as stack:
        if names := settings.sources.bigquery_tables:
            if settings.warehouse.type != "bigquery":
                raise Refusal(
                    f"{workspace.settings_file}: sources.bigquery_tables names {names[0]}, but the warehouse is DuckDB."
                    '\nSet warehouse.type = "bigquery", or extract the table to Parquet and use `billing load`.'
                )
            from billing_assets.ingest.tables.bigquery import open_bigquery_sources  # Google's client is slow to import

            sources += stack.enter_context(open_bigquery_sources(workspace))
        sources += [DuckDBSource(workspace, table) for table in settings.sources.duckdb_tables]
        first_of_each: dict[str, Source] = {}
        for source in sources:
            first_of_each.setdefault(source.name, source)
        yield list(first_of_each.values())


def _take_in(change: Change, reading: _Reading, last: TableCopy | None) -> TableCopy:
    source, survey = reading.source, reading.survey
    held = [piece for piece in (last.pieces if last else ()) if piece not in reading.lost]
    reusable = {(piece.label, piece.stamp): piece for piece in held if not piece.expiry}
    live = [reusable[piece.label, piece.stamp] for piece in survey.pieces if (piece.label, piece.stamp) in reusable]
    new_slices = [PART_SLICES.empty_table()]
    for copied in source.copy(change, [piece for piece in survey.pieces if (piece.label, piece.stamp) not in reusable]):
        live += copied.pieces
        new_slices.append(copied.slices)
    if lost := sum(piece.rows for piece in reading.lost if piece.expiry):
        change.progress(
            f"{lost:,} rows that {source.name} had dropped were deleted from billing_raw too, and are lost."
        )
    expired = Expiry(change, source, last, live, new_slices).pieces([p for p in held if p.rows]) if last else []
    pieces = sorted((*live, *expired), key=lambda piece: piece.label)
    if last and last.pieces == tuple(pieces):
        slices = last.slices
    else:
        slices = store_slices(change, pieces, pa.concat_tables(new_slices), last)
    copy = TableCopy(
        place=0,
        stamp=reading.look.stamp,
        is_complete=survey.is_complete,
        readings=survey.readings,
        in_warehouse=source.in_warehouse,
        raw_tables=survey.raw_tables,
        pieces=tuple(pieces),
        slices=slices,
    )
    return replace(copy, reader=copy_reader_digest(copy))


def _retire(change: Change, removed: dict[str, TableCopy], first_place: int) -> dict[str, TableCopy]:
    """Expired rows outlive their entry: they are nowhere else, and the table may only have been renamed."""
    retired = {}
    for place, name in enumerate((name for name in _in_order(removed) if removed[name].expired), start=first_place):
        copy = removed[name]
        if copy.is_named:
            change.progress(
                f"{name} is no longer under [sources], but the rows that it had dropped for their age still count."
                f" `billing unload {shlex.quote(name)}` takes them back."
            )
        retired[name] = replace(with_only(change, copy, copy.expired), place=place, stamp="", is_named=False)
    return retired


def _named(copies: dict[str, TableCopy]) -> list[str]:
    return [name for name in _in_order(copies) if copies[name].is_named]


def _in_order(copies: dict[str, TableCopy]) -> list[str]:
    return sorted(copies, key=lambda name: copies[name].place)


def _what_counts(copies: dict[str, TableCopy]) -> list[str]:
    return [copies[name].slices for name in _in_order(copies)]
