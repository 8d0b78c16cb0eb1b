"""What the warehouse is handed: the files behind billing_raw."""

from pathlib import Path

from billing_assets.ingest.store.folder import rows_file, winners_file
from billing_assets.ingest.store.records import Catalog
from billing_assets.warehouse.interface import RawFiles
from billing_assets.workspace.folder import Workspace


def raw_files(workspace: Workspace, catalog: Catalog) -> RawFiles:
    winners = catalog.winners
    copies = {piece.part: piece for each in catalog.copies.values() if each.in_warehouse for piece in each.parts}
    root = workspace.raw_dir.relative_to(workspace.state_dir)
    parts: dict[str, dict[str, Path]] = {
        table: {part: root / rows_file(part) for part in ids if part not in copies}
        for table, ids in winners.parts.items()
    }
    slices = root / winners_file(winners.file) if winners.file else None
    return RawFiles(parts, slices, tuple(copies.values()), frozenset(catalog.parts_without_text_key))
