"""A whole build on the GoogleSQL engine, from a workspace that has loaded its bills.

engine = engine_with_raw(site.workspace)
build_on(engine, compile_for_bigquery(folder, days))
"""

import pyarrow as pa
import pyarrow.csv
import pyarrow.dataset as ds

from billing_assets.build.inputs import input_tables
from billing_assets.build.project import Project, project_dir
from billing_assets.closes.tables import closed_tables
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.warehouse.bigquery.comparison import DIFFERS_BY_ENGINE, difference
from billing_assets.warehouse.bigquery.values import arrow_schema
from billing_assets.warehouse.interface import RAW
from billing_assets_tests.bigquery.compiling import built_table
from billing_assets_tests.bigquery.googlesql import GoogleSql, Rejected


def engine_with_raw(workspace):
    """billing_raw, in the types that the load jobs give it."""
    engine, files = GoogleSql(), RawStore(workspace).files()

    def read(paths, columns):
        return ds.dataset([workspace.state_dir / path for path in paths], schema=arrow_schema(columns)).to_table()

    for name, table in files.tables.items():
        engine.put(f"{RAW}.{name}", read(files.parts.get(name, {}).values(), table.columns))
    engine.put(f"{RAW}.winning_slices", read(filter(None, [files.winning_slices]), files.slice_columns))
    for name, table in (input_tables(workspace) | closed_tables(workspace)).items():
        engine.put(f"{RAW}.{name}", table)
    return engine


def build_on(engine, nodes):
    """Runs each node, and stores what it gives. A mart is published at once. A check's table holds its findings."""
    for node in nodes:
        try:
            if node.materialized == "seed":
                engine.put(node.table, _seed(node))
            else:
                engine.create(built_table(node), node.properties["compiled_code"])
                engine.tables[node.table] = engine.tables[built_table(node)]
        except Rejected as error:
            raise Rejected(f"{node.name}: {error}") from None


def differences(duckdb, engine):
    """By table, for every model and check that DuckDB keeps. BigQuery stores a few working steps besides."""
    manifest = Project.of(duckdb.workspace).manifest
    names = [node.table for node in manifest.tables + manifest.tests if not node.meta.get(DIFFERS_BY_ENGINE)]
    found = {name: difference(duckdb.query(f"from {name}"), engine.tables[name].result()) for name in names}
    return {name: text for name, text in found.items() if text}


def _seed(node):
    columns = node.properties["config"]["column_types"]
    assert set(columns.values()) == {"string"}
    options = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(columns, pa.string()), strings_can_be_null=True)
    return pyarrow.csv.read_csv(project_dir() / node.properties["original_file_path"], convert_options=options)
