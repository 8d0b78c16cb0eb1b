"""The marts as Parquet files, which readers can hold open while a run writes the warehouse.

Each publication is a folder. One link, replaced atomically, says which is current, so all marts change together.
"""

import glob
import os
import shutil
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import duckdb

from billing_assets import engine
from billing_assets.atomic_files import flush_to_disk
from billing_assets.warehouse.interface import MARTS

KEPT_FOR_SLOW_READERS = 2


@dataclass(frozen=True)
class Publication:
    state_dir: Path

    @property
    def database(self) -> Path:
        """Views over the current files: what dashboards open."""
        return self.state_dir / "marts.duckdb"

    @property
    def current(self) -> Path:
        return self.state_dir / "published" / "current"

    def exists(self) -> bool:
        return self.current.exists()

    def views(self, folder: Path) -> dict[str, str]:
        """The statement that creates each mart's view over the files in `folder`."""
        return {
            mart.name: f"create view {MARTS}.{mart.name} as "
            f"from read_parquet({engine.literal(glob.escape(str(mart)) + '/*.parquet')}, hive_partitioning = false)"
            for mart in (folder.iterdir() if folder.exists() else ())
        }

    def replace(
        self, warehouse: duckdb.DuckDBPyConnection, marts: Mapping[str, str | None], months: Collection[date] | None
    ) -> None:
        folder = self.current.with_name(str(time.time_ns()))
        try:
            if self.exists():
                shutil.copytree(self.current, folder, copy_function=os.link)
            for mart, date_column in marts.items():
                _export(warehouse, mart, date_column, months, folder / mart, edition=folder.name)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        link = folder.with_suffix(".link")
        link.symlink_to(folder.name, target_is_directory=True)
        link.replace(self.current)
        self._write_database()
        self._drop_older_than(folder)

    def _write_database(self) -> None:
        draft = self.database.with_name("marts.draft")
        for leftover in self.state_dir.glob("marts.draft*"):
            leftover.unlink()
        with engine.connect(draft) as connection:
            connection.execute(";".join([f"create schema {MARTS}", *self.views(self.current).values()]))
        draft.replace(self.database)

    def _drop_older_than(self, newest: Path) -> None:
        older = sorted(path for path in newest.parent.iterdir() if path.name.isdigit() and path != newest)
        for folder in older[:-KEPT_FOR_SLOW_READERS]:
            shutil.rmtree(folder)


def _export(
    warehouse: duckdb.DuckDBPyConnection,
    mart: str,
    date_column: str | None,
    months: Collection[date] | None,
    folder: Path,
    edition: str,
) -> None:
    def write(name: str, condition: str) -> None:
        # A file's name is never used twice, so a query that spans the switch cannot mix old and new rows.
        file = folder / f"{name}.{edition}.parquet"
        warehouse.execute(f"copy (from {MARTS}.{mart} where {condition}) to {engine.literal(file)}")
        flush_to_disk(file)

    if date_column is None or months is None or not folder.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        if date_column is None:
            write("all", "true")
            return
        write("columns", "false")
        found = warehouse.execute(f"select distinct date_trunc('month', {date_column})::date from {MARTS}.{mart}")
        months = [month for (month,) in found.fetchall()]
    for month in months:
        for old in folder.glob(f"{month:%Y-%m}.*"):
            old.unlink()
        write(f"{month:%Y-%m}", f"{date_column} between date '{month}' and last_day(date '{month}')")
