"""Brings export files into the store as parts: the original, its conformed rows and their summary."""

import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from billing_assets.atomic_files import flush_to_disk
from billing_assets.errors import Refusal
from billing_assets.ingest.files.sources import Arrival, stamp_of
from billing_assets.ingest.reading import Export, conform, recognise
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.folder import RawFolder, original_file, rows_file
from billing_assets.ingest.store.records import Member, Part, digest
from billing_assets.ingest.store.summaries import summarise
from billing_assets.ingest.store.versions import reader_digests

_SLOW_TO_READ_BYTES = 5_000_000


def member_for(arrival: Arrival, beside: Iterable[Member]) -> Member:
    """Two parts of one delivery with the same content are two sets of charges, so each gets its own id."""
    source, used = arrival.source, {member.part for member in beside}
    ids = (digest(source.content, source.from_name, occurrence)[:16] for occurrence in count())
    return Member(next(id_ for id_ in ids if id_ not in used), source.content, arrival.label, source.location)


def stage(change: Change, arrival: Arrival, part_id: str) -> Part:
    """The part, written to the store's incoming folder unless the store has it."""
    if part_id in change.catalog.parts:
        return change.catalog.parts[part_id]
    source, incoming = arrival.source, change.folder.incoming
    path = Path(source.path)
    if path.stat().st_size > _SLOW_TO_READ_BYTES:
        change.progress(f"Reading {arrival.label}")
    export = arrival.export or next(iter(recognise(path, source.member)), None)
    if isinstance(export, Export):
        with ThreadPoolExecutor(1) as meanwhile:  # copying takes one core, and would leave the others idle
            copied = meanwhile.submit(_keep_original, change.folder, path, source.original)
            conform(export, part_id, incoming / rows_file(part_id), change.engine_config)
            copied.result()
    if not isinstance(export, Export) or stamp_of(path) != source.stamp:
        raise Refusal(f"{arrival.label} changed while it was being read.\nLoad it again once it is written in full.")
    table = export.layout.table
    reader = reader_digests()[table.name]
    part = Part(part_id, table.name, source.original, file_name=path.name, zip_member=source.member, reader=reader)
    change.catalog.parts[part_id] = summarise(change, table, part)
    return change.catalog.parts[part_id]


def _keep_original(folder: RawFolder, path: Path, name: str) -> None:
    if not folder.find(original_file(name)).exists():
        shutil.copyfile(path, folder.incoming / original_file(name))
        flush_to_disk(folder.incoming / original_file(name))  # so that the commit need not wait for the disk
