"""One change to the store, which is committed whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import duckdb

from billing_assets.engine import connect
from billing_assets.ingest.store.folder import RawFolder
from billing_assets.ingest.store.raw_files import raw_files
from billing_assets.ingest.store.records import Catalog, Delivery, State
from billing_assets.ingest.store.versions import is_outdated, rules_digest
from billing_assets.ingest.vendors import raw_tables
from billing_assets.warehouse import open_warehouse
from billing_assets.warehouse.interface import Warehouse
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.lock import take_turn


@dataclass(frozen=True)
class Change:
    folder: RawFolder
    catalog: Catalog
    committed: Catalog  # as it was before the change
    home: Path
    engine: duckdb.DuckDBPyConnection
    engine_config: dict[str, str]
    keep_superseded: int
    progress: Callable[[str], object]

    def put(self, delivery: Delivery) -> None:
        self.catalog.deliveries[delivery.id] = delivery

    def set_state(self, delivery: Delivery, state: State) -> None:
        changed = self.catalog.deliveries[delivery.id]
        changed = replace(changed, state=state, remark=changed.remark if changed.state is state else None)
        self.put(changed if changed.is_kept else replace(changed, members=()))

    def run_sql(self, name: str, **parameters: object) -> duckdb.DuckDBPyConnection:
        return self.engine.execute(read_sql(name), parameters)


def read_sql(name: str) -> str:
    return (files("billing_assets.ingest.store") / "sql" / f"{name}.sql").read_text(encoding="utf-8")


@contextmanager
def changing(workspace: Workspace, progress: Callable[[str], object]) -> Iterator[Change]:
    """Commit the catalog as the block leaves it, unless the block raises. The block finds the store up to date."""
    warehouse = open_warehouse(workspace)
    warehouse.check_access(raw_tables())
    with take_turn(workspace, progress):
        if is_outdated(RawFolder(workspace.raw_dir).read_catalog()):
            from billing_assets.ingest.store.upgrade import upgrade  # which is itself a change

            with _committing(workspace, warehouse, progress) as change:
                upgrade(change)
        with _committing(workspace, warehouse, progress) as change:
            yield change


@contextmanager
def _committing(workspace: Workspace, warehouse: Warehouse, progress: Callable[[str], object]) -> Iterator[Change]:
    settings, folder = workspace.settings, RawFolder(workspace.raw_dir)
    config = settings.warehouse.duckdb_config()
    spill = str(folder.incoming / "spill")
    before, catalog = folder.read_catalog(), folder.read_catalog()
    with folder.drafting(), connect(":memory:", read_only=False, temp_directory=spill, **config) as engine:
        try:
            yield Change(
                folder, catalog, before, workspace.root, engine, config, settings.raw.keep_superseded, progress
            )
        except duckdb.IOException as error:  # a full disk, as a rule
            raise OSError(str(error)) from None
        if catalog != before:
            folder.commit(replace(catalog, decided_by=rules_digest()), before)
    # The warehouse reads the old files until it is told of the new, so it goes first.
    leftovers = folder.leftovers(catalog)
    if leftovers or catalog.winners != before.winners:
        warehouse.sync_raw(raw_files(workspace, catalog))
    for path in leftovers:
        path.unlink()
