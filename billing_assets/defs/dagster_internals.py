"""Every use of a private part of Dagster or dagster-dbt. pyproject.toml holds their release line."""

import importlib.metadata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache

import dagster as dg
import sqlalchemy
from dagster._core.definitions.asset_checks.asset_check_evaluation import AssetCheckEvaluation as AssetCheckEvaluation
from dagster._core.definitions.asset_checks.asset_check_evaluation import AssetCheckEvaluationTargetMaterializationData
from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS
from dagster._core.storage.tags import BACKFILL_ID_TAG as BACKFILL_ID_TAG
from dagster._core.storage.tags import REPOSITORY_LABEL_TAG
from dagster_dbt import DagsterDbtTranslator, DbtCliInvocation
from packaging.version import Version

from billing_assets.build.execute import DbtCall
from billing_assets.build.standby import run_dbt

Target = AssetCheckEvaluationTargetMaterializationData

# Without it, a run that the command line started is missing from its job's page.
LISTED_UNDER_ITS_JOB = {REPOSITORY_LABEL_TAG: "__repository__@billing"}


def start_dbt(call: DbtCall) -> DbtCliInvocation:
    """DbtCliResource.cli would run `dbt --version`, which calls the package index, and takes no environment."""
    return DbtCliInvocation(
        process=run_dbt(call.arguments, call.environment | {"DBT_LOG_FORMAT": "json"}, call.folder),
        manifest={},
        dagster_dbt_translator=DagsterDbtTranslator(),
        project_dir=call.folder,
        target_path=call.folder / "target",
        raise_on_error=False,
        cli_version=Version(importlib.metadata.version("dbt-core")),
    )


def materializations_of_run(
    instance: dg.DagsterInstance, run_id: str, key: dg.AssetKey, partitions: Collection[str]
) -> dict[str | None, Target]:
    """By partition. The UI shows a day's check only while it points at that day's newest materialization."""
    records = instance.fetch_materializations(key, limit=len(partitions) + 1).records
    return {
        record.partition_key: Target(storage_id=record.storage_id, run_id=run_id, timestamp=record.timestamp)
        for record in records
        if record.run_id == run_id
    }


def newest_materialization(instance: dg.DagsterInstance, key: dg.AssetKey) -> Target | None:
    for record in instance.fetch_materializations(key, limit=1).records:
        return Target(storage_id=record.storage_id, run_id=record.run_id, timestamp=record.timestamp)
    return None


def backfill_partitions(context: dg.AssetExecutionContext) -> set[str]:
    """Every partition of the asset backfill that launched this run, if one did."""
    backfill_id = context.run.tags.get(BACKFILL_ID_TAG)
    backfill = context.instance.get_backfill(backfill_id) if backfill_id else None
    if backfill is None or not backfill.is_asset_backfill:
        return set()
    target = backfill.get_asset_backfill_data(context.repository_def.asset_graph).target_subset
    return {key for subset in target.partitions_subsets_by_asset_key.values() for key in subset.get_partition_keys()}


@contextmanager
def reusing_connections(instance: dg.DagsterInstance) -> Iterator[None]:
    """Dagster's SQLite event log makes a new engine for each statement, which is most of what an event costs."""
    storage = instance.event_log_storage
    if not isinstance(storage, SqliteEventLogStorage) or "_connect" in vars(storage):
        yield
        return
    connect_afresh = storage._connect
    connections: dict[str, sqlalchemy.Connection] = {}

    @contextmanager
    def connect(shard: str) -> Iterator[sqlalchemy.Connection]:
        if shard not in connections:
            with connect_afresh(shard):  # makes the shard's tables
                pass
            engine = sqlalchemy.create_engine(
                storage.conn_string_for_shard(shard),
                poolclass=sqlalchemy.NullPool,
                connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS, "check_same_thread": False},
            )
            connections[shard] = engine.connect()
            # In WAL mode this can lose the last events in a power cut, but cannot damage the file.
            connections[shard].exec_driver_sql("pragma synchronous = normal")
            connections[shard].commit()
        with storage._db_lock, connections[shard].begin():
            yield connections[shard]

    # The schema is asked about for each event too.
    has_columns = storage.has_asset_key_index_cols()
    shortcuts = {
        "_connect": connect,
        "has_table": cache(storage.has_table),
        "_has_asset_key_index_cols_on_connection": lambda _: has_columns,
    }
    vars(storage).update(shortcuts)
    try:
        yield
    finally:
        for name in shortcuts:
            del vars(storage)[name]
        for connection in connections.values():
            connection.close()
