"""Starts bqemulator on loopback, mended where it differs from BigQuery. It runs in the emulator's own environment."""

import sys

from bqemulator.api.routes import datasets, jobs, tables, upload
from bqemulator.cli import main
from bqemulator.domain.errors import InternalError
from bqemulator.jobs import executor
from bqemulator.storage import type_map
from bqemulator.storage.engine import DuckDBEngine
from bqemulator.storage.sql_identifiers import quoted_table_ref
from fastapi import Request
from sqlglot import exp

BYTES_PER_QUERY = 10 * 2**20


def with_unions_as_selects(classify):
    return lambda tree: "SELECT" if isinstance(tree, exp.SetOperation) else classify(tree)


def with_full_records(run_query):
    """A job keeps its labels and its cap, and is billed. A table's row count follows DML."""

    async def run(project, job_id, config, *, ctx, **options):
        job = await run_query(project, job_id, config, ctx=ctx, **options)
        if isinstance(job, dict):
            return job
        job.configuration.update(config | {"query": config["query"] | job.configuration["query"]})
        statistics = job.statistics.setdefault("query", {})
        statistics["totalBytesBilled"] = str(BYTES_PER_QUERY)
        if statistics.get("statementType") in ("INSERT", "DELETE"):
            for table in ctx.catalog.list_tables(project, "billing_raw"):
                name = quoted_table_ref(project, table.dataset_id, table.table_id)
                [rows] = ctx.engine.execute(f"select count(*) from {name}").fetchone()
                ctx.catalog.update_table(table.model_copy(update={"num_rows": rows}))
        return job

    return run


def drop_table(ctx, *name):
    if ctx.catalog.get_table(*name):
        ctx.engine.execute(f"drop table {quoted_table_ref(*name)}")
        ctx.catalog.delete_table(*name)


def with_the_sources_columns(copy):
    """WRITE_TRUNCATE replaces the columns too."""

    async def run(*, dst_proj, dst_ds, dst_table_id, ctx, **options):
        if options["write_disposition"] == "WRITE_TRUNCATE":
            drop_table(ctx, dst_proj, dst_ds, dst_table_id)
        await copy(dst_proj=dst_proj, dst_ds=dst_ds, dst_table_id=dst_table_id, ctx=ctx, **options)

    return run


def with_the_loads_columns(load):
    """So it does in a load."""

    async def run(project, job_id, config, ctx):
        job = executor._parse_load_job_config(project, config)
        if job.write_disposition == "WRITE_TRUNCATE" and job.raw_config.get("schema"):
            drop_table(ctx, job.project_id, job.dataset_id, job.table_id)
        return await load(project, job_id, config, ctx)

    return run


def store_added_columns():
    """The emulator would only describe them."""

    async def patch(project_id: str, dataset_id: str, table_id: str, request: Request, ctx: tables._Ctx):
        table = await tables.patch_table(project_id, dataset_id, table_id, request, ctx)
        name = quoted_table_ref(project_id, dataset_id, table_id)
        fields = (await request.json()).get("schema", {}).get("fields", []) if table["type"] == "TABLE" else []
        for column, kind in type_map.bq_schema_to_duckdb_columns(fields):
            ctx.engine.execute(f'alter table {name} add column if not exists "{column}" {kind}')
        return table

    for route in [route for route in tables.router.routes if route.methods & {"PATCH", "PUT"}]:
        tables.router.routes.remove(route)
        tables.router.add_api_route(route.path.removeprefix(tables.router.prefix), patch, methods=route.methods)


def with_view_queries(describe):
    return lambda table: describe(table) | ({"view": {"query": table.view_query}} if table.view_query else {})


def nest_authorized_datasets():
    """The API has {"dataset": {"dataset": reference, "targetTypes": [...]}} where the emulator has the reference."""
    read, write = datasets._rest_to_access_entry, datasets._access_entry_to_rest
    datasets._rest_to_access_entry = lambda raw: read(raw | {"dataset": raw.get("dataset", {}).get("dataset")})
    datasets._access_entry_to_rest = lambda entry: {
        key: {"dataset": value, "targetTypes": ["VIEWS"]} if key == "dataset" else value
        for key, value in write(entry).items()
    }


if __name__ == "__main__":
    # It would download extensions for geography and Avro, which no model uses.
    DuckDBEngine._load_spatial = DuckDBEngine._load_format_extensions = lambda _: None
    # It would ask DuckDB for 76 digits.
    type_map._BQ_TO_DUCKDB["BIGNUMERIC"] = "DECIMAL(38, 15)"
    # Google's client would retry a fault of the emulator for ten minutes.
    InternalError.http_status, InternalError.bq_reason = 400, "invalid"
    executor._classify_parsed_tree = with_unions_as_selects(executor._classify_parsed_tree)
    jobs._handle_query_job = with_full_records(jobs._handle_query_job)
    executor._copy_table_into_destination = with_the_sources_columns(executor._copy_table_into_destination)
    jobs.execute_load_job = upload.execute_load_job = with_the_loads_columns(executor.execute_load_job)
    tables._table_to_rest = with_view_queries(tables._table_to_rest)
    store_added_columns()
    nest_authorized_datasets()
    main(["start", "--rest-host", "127.0.0.1", "--grpc-host", "127.0.0.1", "--grpc-port", "0", *sys.argv[1:]])
