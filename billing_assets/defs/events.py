"""A build's outcome, as Dagster events. They are made by hand because a run's days need not be one range."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg

from billing_assets.build.days import describe
from billing_assets.build.execute import Outcome
from billing_assets.build.findings import CheckResult, Finding
from billing_assets.build.manifest import Node
from billing_assets.build.statistics import Size
from billing_assets.defs.dagster_internals import (
    AssetCheckEvaluation,
    Target,
    materializations_of_run,
    newest_materialization,
)
from billing_assets.defs.translator import asset_key
from billing_assets.monitoring.failing_checks import model_checks
from billing_assets.workspace.folder import Workspace

MOST_MESSAGES = 50


def shown_days(days: Collection[date], partitions: dg.DailyPartitionsDefinition) -> list[date]:
    """A charge dated in the future is built, but has no partition yet."""
    first, last = partitions.get_first_partition_key() or "", partitions.get_last_partition_key() or ""
    return [day for day in sorted(days) if first <= day.isoformat() <= last]


def materializations(
    outcome: Outcome, sizes: Mapping[str, Mapping[date | None, Size]], days: Sequence[date]
) -> Iterator[dg.AssetMaterialization]:
    for node in _upstream_first(outcome.tables):
        measured = sizes.get(node.name, {})
        result = outcome.results.get(node.name)
        effort: dict[str, int | float | str] = {"seconds": round(result.seconds, 2)} if result else {}
        effort |= {"bytes_billed": result.bytes_billed} if result and result.bytes_billed else {}
        by_day = bool(measured) and None not in measured
        if not node.is_daily or not days:
            built = [size for day, size in measured.items() if day is None or day in outcome.plan.days]
            metadata = _size_metadata(built, by_day) | effort | ({"days": describe(days)} if by_day else {})
            yield dg.AssetMaterialization(asset_key(node), metadata=metadata)
            continue
        reads_raw = node.window is not None and node.window["stage"] == "lines"
        for day in days:
            if reads_raw and day in outcome.plan.days - outcome.plan.raw_days:
                continue
            found = [measured.get(day, Size(0, None))] if by_day else list(measured.values())
            metadata = _size_metadata(found, by_day) | effort
            yield dg.AssetMaterialization(asset_key(node), partition=day.isoformat(), metadata=metadata)


def _upstream_first(nodes: Sequence[Node]) -> list[Node]:
    """The UI calls an asset unsynced if it was recorded before one that it reads."""
    by_id = {node.properties["unique_id"]: node for node in nodes}
    parents = {id_: node.properties["depends_on"].get("nodes", ()) for id_, node in by_id.items()}
    return [by_id[id_] for id_ in TopologicalSorter(parents).static_order() if id_ in by_id]


def _size_metadata(sizes: Sequence[Size], by_day: bool) -> dict[str, int | float | str]:
    if not sizes:
        return {}
    costs = [size.cost_usd for size in sizes if size.cost_usd is not None]
    rows = {"dagster/partition_row_count" if by_day else "dagster/row_count": sum(size.rows for size in sizes)}
    return {**rows, **({"cost_usd": float(sum(costs))} if costs else {})}


def evaluations(
    context: dg.AssetExecutionContext, outcome: Outcome, days: Sequence[date]
) -> Iterator[AssetCheckEvaluation]:
    """Each day's own result, so that a red day stays red after later good runs; then the result of the whole run."""
    targets: dict[dg.AssetKey, dict[str | None, Target]] = {}
    for result in outcome.checks:
        node = result.asset
        key = asset_key(node)
        if key not in targets:
            targets[key] = materializations_of_run(context.instance, context.run.run_id, key, list(map(str, days)))
        by_day: dict[date | None, list[Finding]] = defaultdict(list)
        for finding in result.findings:
            by_day[finding.usage_date].append(finding)
        for day in days if node.is_daily else ():
            of_day = CheckResult(result.check, node, by_day[day])
            yield _evaluation(of_day, [day], str(day), targets[key].get(str(day)))
        newest = max(targets[key].values(), key=lambda target: target.storage_id, default=None)
        yield _evaluation(result, days, None, newest)


def standing_evaluations(context: dg.AssetExecutionContext, workspace: Workspace) -> Iterator[AssetCheckEvaluation]:
    """For a run with nothing to build. Left out, a warning on a table with no days would show as skipped."""
    for result in model_checks(workspace):
        if not result.asset.is_daily and not result.blocks:
            yield _evaluation(result, [], None, newest_materialization(context.instance, asset_key(result.asset)))


def _evaluation(
    result: CheckResult, days: Sequence[date], partition: str | None, target: Target | None
) -> AssetCheckEvaluation:
    messages = result.messages()
    more = len(messages) - MOST_MESSAGES
    metadata: dict[str, dg.MetadataValue[Any]] = {
        "title": dg.MetadataValue.text(result.title),
        "days": dg.MetadataValue.text(describe(days)),
    }
    if messages:
        metadata["messages"] = dg.MetadataValue.json(messages[:MOST_MESSAGES] + [f"And {more} more."] * (more > 0))
        metadata["findings"] = dg.MetadataValue.table([_record(found) for found in result.findings[:MOST_MESSAGES]])
    return AssetCheckEvaluation(
        asset_key=asset_key(result.asset),
        check_name=result.check.name,
        passed=not messages,
        metadata=metadata,
        target_materialization_data=target,
        severity=dg.AssetCheckSeverity.ERROR if result.blocks else dg.AssetCheckSeverity.WARN,
        blocking=result.check.can_block,
        partition=partition,
    )


def _record(finding: Finding) -> dg.TableRecord:
    def cell(value: object) -> str | float:
        return float(value) if isinstance(value, Decimal) else "" if value is None else str(value)

    return dg.TableRecord({name: cell(value) for name, value in vars(finding).items()})
