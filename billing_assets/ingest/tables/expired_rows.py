"""Lists the expired rows that still count, and takes them back."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from billing_assets.ingest.store.change import Change, changing
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.ingest.store.records import Piece, TableCopy
from billing_assets.ingest.store.table_copies import PART_SLICES, store_slices
from billing_assets.ingest.store.winners import decide
from billing_assets.workspace.folder import Workspace


def expired_rows(workspace: Workspace) -> dict[tuple[str, str], int]:
    """How many, by entry of [sources] and by the id of the reading that found them gone."""
    counts = Counter[tuple[str, str]]()
    for name, copy in RawStore(workspace).table_copies().items():
        for piece in copy.expired:
            counts[name, piece.expiry] += piece.rows
    return counts


def unload_expired(workspace: Workspace, wanted: str, progress: Callable[[str], object]) -> int:
    """`wanted` is one such id, or an entry's name for all of its. Returns the number of rows."""
    rows = 0
    with changing(workspace, progress) as change:
        copies = change.catalog.copies
        for name, copy in copies.items():
            if taken := [piece for piece in copy.expired if wanted in (name, piece.expiry)]:
                rows += sum(piece.rows for piece in taken)
                copies[name] = with_only(change, copy, [piece for piece in copy.pieces if piece not in taken])
        decide(change)
    return rows


def with_only(change: Change, copy: TableCopy, pieces: list[Piece]) -> TableCopy:
    if list(copy.pieces) == pieces:
        return copy
    return replace(copy, pieces=tuple(pieces), slices=store_slices(change, pieces, PART_SLICES.empty_table(), copy))
