import json

import duckdb
import pyarrow as pa

from billing_assets.ingest.tables.observe import observe
from billing_assets_tests.tables.counted import write_settings


class Lake:
    """Another job's database."""

    def __init__(self, site):
        self.site, self.file = site, site.folder / "lake.duckdb"

    def fill(self, table, rows):
        with duckdb.connect(self.file) as connection:
            connection.register("incoming", pa.Table.from_pylist(rows))
            connection.execute(f"create or replace table {table} as from incoming")

    def run(self, sql):
        with duckdb.connect(self.file) as connection:
            connection.execute(sql)

    def name(self, *tables, file="../lake.duckdb"):
        entries = ", ".join(f'{{ file = "{file}", table = {json.dumps(table)} }}' for table in tables)
        write_settings(self.site, f"sources.duckdb_tables = [{entries}]")

    def observe(self):
        return [piece.label.partition(":")[2] for piece in observe(self.site.workspace).copied]
