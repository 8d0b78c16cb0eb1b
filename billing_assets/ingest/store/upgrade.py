"""Brings a store that other code wrote up to today's: its rows, their summaries, and which of them count."""

import uuid
from dataclasses import replace

import pyarrow as pa
import pyarrow.dataset as ds

from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.folder import slices_file
from billing_assets.ingest.store.records import TableCopy
from billing_assets.ingest.store.rereading import reread_parts
from billing_assets.ingest.store.stored_rows import carry_over
from billing_assets.ingest.store.table_copies import PART_SLICES, store_slices, summarise_piece
from billing_assets.ingest.store.versions import copy_reader_digest, rules_digest
from billing_assets.ingest.store.winners import decide
from billing_assets.ingest.vendors import raw_tables


def upgrade(change: Change) -> None:
    catalog = change.catalog
    reread_parts(change)
    for name, copy in catalog.copies.items():
        if copy.reader != (reader := copy_reader_digest(copy)):
            change.progress(f"Bringing the copy of {name} into this release's columns")
            # With no stamp, the next run reads the table again. What it has forgotten by then stays as it is here.
            copy = _widen_slices(change, copy) if copy.in_warehouse else _carry_over(change, copy)
            catalog.copies[name] = replace(copy, reader=reader, stamp="")
    for moved in decide(change, is_upgrade=True).moved:
        change.progress(f"This release counts the stored files otherwise. {moved}")
    for delivery in catalog.kept():
        if delivery.remark and delivery.remark != change.committed.deliveries.get(delivery.id, delivery).remark:
            change.progress(delivery.remark)
    catalog.decided_by = rules_digest()


def _carry_over(change: Change, copy: TableCopy) -> TableCopy:
    pieces, slices = [], [PART_SLICES.empty_table()]
    for piece in copy.parts:
        table, part = raw_tables()[piece.raw_table], uuid.uuid4().hex[:16]
        carry_over(change, table, piece.part, part)
        slices.append(summarise_piece(change, table, part))
        pieces.append(replace(piece, part=part, stamp=""))
    return replace(copy, pieces=tuple(pieces), slices=store_slices(change, pieces, pa.concat_tables(slices), copy))


def _widen_slices(change: Change, copy: TableCopy) -> TableCopy:
    """The rows are in BigQuery, where reading costs money. So pieces are copied again only for what they lack."""
    file = change.folder.root / slices_file(copy.slices)
    if set(PART_SLICES.names) <= set(ds.dataset(file).schema.names):
        return copy
    slices = store_slices(change, copy.pieces, ds.dataset(file, schema=PART_SLICES).to_table(), copy)
    return replace(copy, pieces=tuple(replace(piece, stamp="") for piece in copy.pieces), readings={}, slices=slices)
