"""What Dagster shows as failed or missing although the ledger says that it is fine, as after an edit was undone."""

from datetime import date

import dagster as dg

from billing_assets.build.staleness import Staleness
from billing_assets.defs.asset_graph import AssetGraph
from billing_assets.defs.jobs import SOURCES_ONLY
from billing_assets.defs.runs import own_tags
from billing_assets.defs.translator import asset_key
from billing_assets.workspace.folder import Workspace


def unrecorded_days(instance: dg.DagsterInstance, graph: AssetGraph, stale: Staleness) -> set[date]:
    """A run of these days builds nothing, and makes the UI right again."""
    keys, found = graph.partitions.get_partition_keys(), set()
    for node in graph.daily_tables:
        for key, status in (instance.get_status_by_partition(asset_key(node), keys, graph.partitions) or {}).items():
            day = date.fromisoformat(key)
            if status.value == "FAILED" if status else day in stale.good_days:
                found.add(day)
    if stale.good_days and _has_failed_table(instance, graph):
        found.add(max(stale.good_days))
    return found - stale.days.keys()


def sources_failed_before(instance: dg.DagsterInstance, workspace: Workspace, edited_at: float) -> bool:
    """Whether the last run that took data in failed, and the configuration has been edited since."""
    last = instance.get_run_records(dg.RunsFilter(tags=own_tags(workspace) | SOURCES_ONLY), limit=1)
    return any(each.dagster_run.is_failure and each.create_timestamp.timestamp() < edited_at for each in last)


def _has_failed_table(instance: dg.DagsterInstance, graph: AssetGraph) -> bool:
    entries = [
        record.asset_entry
        for record in instance.get_asset_records([asset_key(node) for node in graph.tables if not node.is_daily])
    ]
    without_result = [
        entry.last_run_id
        for entry in entries
        if entry.last_run_id
        and (not entry.last_materialization or entry.last_materialization.run_id != entry.last_run_id)
    ]
    failed = dg.DagsterRunStatus.FAILURE
    return bool(without_result and instance.get_run_ids(dg.RunsFilter(run_ids=without_result, statuses=[failed])))
