"""Conforms stored parts again from their originals, after a layout or the reader has changed."""

import tempfile
from dataclasses import replace
from pathlib import Path

from billing_assets.errors import Refusal
from billing_assets.ingest.reading import Export, conform, content_hash, recognise
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.fingerprints import counted
from billing_assets.ingest.store.folder import original_file, rows_file
from billing_assets.ingest.store.records import Catalog, Delivery, Member, Part, digest
from billing_assets.ingest.store.stored_rows import carry_over
from billing_assets.ingest.store.summaries import first_variant, summarise
from billing_assets.ingest.store.versions import reader_digests
from billing_assets.ingest.vendors import raw_tables


def reread_parts(change: Change) -> None:
    catalog, readers = change.catalog, reader_digests()
    members = {member.part: member for delivery in catalog.kept() for member in delivery.members}
    before = dict(catalog.parts)
    outdated = [before[part] for part in members if before[part].reader != readers[before[part].table]]
    for number, part in enumerate(outdated, start=1):
        member = members[part.id]
        change.progress(f"Reading {member.label} again for this release ({number:,} of {len(outdated):,})")
        catalog.parts[part.id] = _reread(change, part, member)
    for delivery in catalog.kept():
        change.put(_recounted(catalog, delivery, before))


def _reread(change: Change, part: Part, member: Member) -> Part:
    table, reader, fault = raw_tables()[part.table], reader_digests()[part.table], None
    try:
        _conform_original(change, part, member)
    except Refusal as refusal:
        fault = (
            f"{member.label} could not be read again for this release: {str(refusal).splitlines()[0]} Its charges"
            " count as they were first read, with any new column empty. To mend that, take it back with"
            " `billing unload` and load a good copy."
        )
        change.progress(fault)
        carry_over(change, table, part.id, part.id)
    old, new = (folder / rows_file(part.id) for folder in (change.folder.root, change.folder.incoming))
    is_same = old.exists() and _contents(change, old) == _contents(change, new)
    revision = part.revision if is_same else reader
    return summarise(change, table, replace(part, reader=reader, revision=revision, fault=fault))


def _conform_original(change: Change, part: Part, member: Member) -> None:
    original = (change.folder.root / original_file(part.original)).absolute()
    if not original.exists():
        raise Refusal(f"the store's copy of it, {original_file(part.original)}, is missing.")
    with tempfile.TemporaryDirectory(dir=change.folder.incoming) as scratch:
        # Under its own name, which may give its day or tell its layout.
        named = Path(scratch, part.file_name)
        named.symlink_to(original)
        try:
            export = _find_export(named, part, member)
            conform(export, part.id, change.folder.incoming / rows_file(part.id), change.engine_config)
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(str(named), part.file_name)) from None


def _find_export(path: Path, part: Part, member: Member) -> Export:
    exports = [found for found in recognise(path, part.zip_member) if isinstance(found, Export)]
    if [export.layout.table.name for export in exports] != [part.table]:
        raise Refusal(f"it no longer reads as an export for {part.table}.")
    if digest(part.table, content_hash(exports[0]))[:32] != member.content:
        raise Refusal(f"the store's copy of it, {original_file(part.original)}, was changed or damaged.")
    return exports[0]


def _contents(change: Change, rows: Path) -> object:
    """Equal for files with the same columns and rows, in any order."""
    file = change.engine.read_parquet(str(rows), hive_partitioning=False).set_alias("line")
    return file.columns, file.types, file.aggregate("sum(md5_number_lower(line::varchar))").fetchall()


def _recounted(catalog: Catalog, delivery: Delivery, before: dict[str, Part]) -> Delivery:
    table = raw_tables()[delivery.table]
    was, now = (
        first_variant(table, {parts[member.part].variant for member in delivery.members})
        for parts in (before, catalog.parts)
    )
    variant = now if delivery.variant == was else delivery.variant  # else a manifest or a path gave it
    return counted(catalog, replace(delivery, variant=variant))
