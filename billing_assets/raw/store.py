"""The store as the rest of the product sees it."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from billing_assets.raw.folder import RawFolder, rows_file, winners_file
from billing_assets.raw.records import Catalog, Delivery, TableSummary, Watched
from billing_assets.raw.report import UnloadReport
from billing_assets.warehouse.interface import RawFiles
from billing_assets.workspace.folder import Workspace


class RawStore:
    """Each call reads the catalog as it is then. Reading takes no lock and runs no query."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def files(self) -> RawFiles:
        catalog = self._catalog()
        winners = catalog.winners
        copies = {piece.part: piece for each in catalog.watched.values() if each.in_warehouse for piece in each.parts}
        root = self._workspace.raw_dir.relative_to(self._workspace.state_dir)
        parts: dict[str, dict[str, Path]] = {
            table: {part: root / rows_file(part) for part in ids if part not in copies}
            for table, ids in winners.parts.items()
        }
        slices = root / winners_file(winners.file) if winners.file else None
        return RawFiles(parts, slices, tuple(copies.values()), frozenset(catalog.parts_without_text_key))

    def watched(self) -> dict[str, Watched]:
        return self._catalog().watched

    def has_outdated_winners(self) -> bool:
        return self._catalog().winners.is_outdated

    def day_digests(self) -> dict[date, str]:
        """For each day with winning rows, a value that changes when what the day is built from changes."""
        return self._catalog().winners.day_digests

    def vendor_days(self) -> dict[str, list[date]]:
        """The days on which each vendor has cost, in order."""
        return self._catalog().winners.vendor_days

    def table_summary(self) -> dict[str, TableSummary]:
        return self._catalog().winners.tables

    def deliveries(self) -> list[Delivery]:
        """Those whose files are kept, the last loaded first."""
        return sorted(self._catalog().kept(), key=lambda delivery: (-delivery.sequence, delivery.name))

    def unload(self, delivery: str, progress: Callable[[str], object] = lambda _: None) -> UnloadReport:
        """Take back the delivery with this id, or with a file of this name."""
        from billing_assets.raw.unload import unload  # DuckDB is slow to import

        return unload(self._workspace, delivery, progress)

    def _catalog(self) -> Catalog:
        return RawFolder(self._workspace.raw_dir).read_catalog()
