"""The main job, and the runs of it that the command line, the sensors and the schedules ask for."""

from collections.abc import Sequence

import dagster as dg

from billing_assets.build.spans import Span
from billing_assets.defs.asset_graph import AssetGraph
from billing_assets.defs.models import STEP, BuildConfig
from billing_assets.defs.runs import own_tags
from billing_assets.defs.sources import SOURCES_STEP, WINNERS, SourcesConfig
from billing_assets.defs.translator import asset_key
from billing_assets.workspace.folder import Workspace

MAIN_JOB = "billing"
SOURCES_ONLY = {"billing/work": "sources"}


def billing_job(graph: AssetGraph, workspace: Workspace):  # type: ignore[no-untyped-def]
    return dg.define_asset_job(
        MAIN_JOB,
        selection=dg.AssetSelection.assets(WINNERS, *map(asset_key, graph.tables)),
        description="Looks at the raw tables, and builds and checks the facts and marts for a range of days.",
        run_tags=own_tags(workspace),
        executor_def=dg.in_process_executor,
    )


def sources_request(config: SourcesConfig) -> dg.RunRequest:
    """A run that takes new data in. Which days that changes is known only afterwards, so it builds none."""
    return dg.RunRequest(asset_selection=[WINNERS], run_config=_run_config({SOURCES_STEP: config}), tags=SOURCES_ONLY)


def build_request(graph: AssetGraph, span: Span) -> dg.RunRequest:
    keys = graph.partition_keys(span.days)
    changed = span.changes and span.changes.intersection(graph.tables)
    # Without what reads them, the UI would call those unsynced.
    affected = graph.manifest.downstream(changed or graph.tables)
    tables = [node for node in graph.tables if node in affected and (keys or not node.is_daily)]
    first_day, last_day = (day.isoformat() if day else None for day in (span.first, span.last))
    return dg.RunRequest(
        asset_selection=None if tables == graph.tables else [WINNERS, *map(asset_key, tables)],
        run_config=_run_config({STEP: BuildConfig(first_day=first_day, last_day=last_day, rebuild=span.rebuilds)}),
        tags=_range_tags(keys) if any(node.is_daily for node in tables) else {},
    )


def _range_tags(keys: Sequence[str]) -> dict[str, str]:
    return {"dagster/asset_partition_range_start": min(keys), "dagster/asset_partition_range_end": max(keys)}


def _run_config(steps: dict[str, dg.Config]) -> dict[str, object]:
    return {"ops": {step: {"config": config.model_dump(exclude_none=True)} for step, config in steps.items()}}
