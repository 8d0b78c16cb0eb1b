"""The DuckDB warehouse: one file that runs write, and the marts published beside it for readers."""

from __future__ import annotations

import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from billing_assets import engine
from billing_assets.errors import Refusal
from billing_assets.warehouse.interface import MARTS, RAW, RawFiles, Result, Warehouse
from billing_assets.warehouse.local.publication import Publication
from billing_assets.warehouse.local.reading import reading
from billing_assets.workspace.folder import Workspace

if TYPE_CHECKING:
    import pyarrow as pa

    from billing_assets.workspace.settings.warehouse import WarehouseSettings

_ROWS_AT_A_TIME = 10_000


class DuckDBWarehouse(Warehouse):
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.file = workspace.state_dir / "warehouse" / "billing.duckdb"
        self.publication = Publication(workspace.state_dir)

    @property
    def identity(self) -> str:
        return "duckdb"

    def query(self, sql: str, parameters: Mapping[str, object] | None = None) -> Result:
        with reading(self.workspace, self.file, self.publication, sql, parameters or {}, _execute) as answer:
            return Result(_columns_of(answer), answer.fetchall())

    def query_table(self, sql: str, parameters: Mapping[str, object]) -> pa.Table:
        with reading(self.workspace, self.file, self.publication, sql, parameters, _fetch_table) as table:
            return table

    @contextmanager
    def streaming(self, sql: str) -> Iterator[tuple[list[str], Iterable[tuple[Any, ...]]]]:
        with reading(self.workspace, self.file, self.publication, sql, {}, _execute) as answer:
            yield _columns_of(answer), chain.from_iterable(iter(lambda: answer.fetchmany(_ROWS_AT_A_TIME), []))

    def is_built(self) -> bool:
        return self._built_marker.exists() and self.file.exists() and self.publication.exists()

    def copies_of(self, table: str) -> list[str]:
        """A mart's plain name is its publication. The next one is made from the table in the warehouse file."""
        return [table, f"billing.{table}"] if table.startswith(f"{MARTS}.") else [table]

    def sync_raw(self, files: RawFiles) -> None:
        from billing_assets.warehouse.local.raw_views import raw_views

        views = raw_views(files)
        with self._transaction() as connection:
            for name, select in views.items():
                connection.execute(f"create or replace view {RAW}.{name} as {select}")

    def write_inputs(self, tables: Mapping[str, pa.Table]) -> None:
        with self._transaction() as connection:
            for name, table in tables.items():
                connection.register("incoming", table)
                connection.execute(f"create or replace table {RAW}.{name} as from incoming")

    def write_mart(self, name: str, table: pa.Table) -> None:
        with self._transaction() as connection:
            connection.register("incoming", table)
            connection.execute(f"create schema if not exists {MARTS}")
            connection.execute(f"create or replace table {MARTS}.{name} as from incoming")

    def drop(self, dataset: str, name: str) -> None:
        kinds = "select table_type from information_schema.tables where table_schema = ? and table_name = ?"
        with self._transaction() as connection:
            for (kind,) in connection.execute(kinds, [dataset, name]).fetchall():
                table = ".".join(map(engine.identifier, (dataset, name)))
                connection.execute(f"drop {'view' if kind == 'VIEW' else 'table'} {table}")

    def dbt_profile(self) -> dict[str, Any]:
        return duckdb_profile(self.workspace.settings.warehouse)

    def publish(self, marts: Mapping[str, str | None], months: Collection[date] | None) -> None:
        with self._connect() as connection:
            self.publication.replace(connection, marts, months)
        if months is None:
            self._built_marker.touch()

    def last_publication(self) -> str | None:
        return self.publication.current.resolve().name if self.publication.exists() else None

    @property
    def _built_marker(self) -> Path:
        return self.file.with_name("built")

    @contextmanager
    def _transaction(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self._connect() as connection:
                connection.execute(f"begin; create schema if not exists {RAW}")
                yield connection
                connection.commit()
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise OSError(f"{error}\nIf {self.file} is damaged, delete it: the next run builds it again.") from None

    def _connect(self) -> duckdb.DuckDBPyConnection:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        if not self.file.exists():
            self._built_marker.unlink(missing_ok=True)
        config = {**self.workspace.settings.warehouse.duckdb_config()}
        try:
            connection = engine.connect(self.file, read_only=False, **config)
        except duckdb.IOException as error:
            if "Could not set lock" not in str(error):
                raise
            self._leave_to_readers()
            connection = engine.connect(self.file, read_only=False, **config)
        connection.execute("set file_search_path = $folder", {"folder": str(self.workspace.state_dir)})
        return connection

    def _leave_to_readers(self) -> None:
        """Even a reader locks out the writer. So readers keep the file that they have open, and we go on in a copy."""
        try:
            holder = engine.connect(self.file, read_only=True)
        except duckdb.IOException as error:
            raise Refusal(
                f"Another program has {self.file} open for writing. Close it and try again.\n{error}"
            ) from None
        with holder:
            draft = self.file.with_suffix(".copy")
            shutil.copyfile(self.file, draft)
            draft.replace(self.file)


def _execute(connection: duckdb.DuckDBPyConnection, sql: str, values: object) -> duckdb.DuckDBPyConnection:
    return connection.execute(sql, values)


def _fetch_table(connection: duckdb.DuckDBPyConnection, sql: str, values: object) -> pa.Table:
    return connection.sql(sql, params=values).to_arrow_table()


def _columns_of(answer: duckdb.DuckDBPyConnection) -> list[str]:
    return [column[0] for column in answer.description]


def duckdb_profile(settings: WarehouseSettings) -> dict[str, Any]:
    return {
        "type": "duckdb",
        "path": "../warehouse/billing.duckdb",
        "threads": 2,  # one compiles while the other waits for DuckDB, which gives each query every core
        "config_options": {**engine.OFFLINE, **settings.duckdb_config()},
        "settings": {"timezone": "UTC", "file_search_path": ".."},
    }
