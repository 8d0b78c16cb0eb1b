"""A build's tables, as the step's results."""

from collections.abc import Iterator
from datetime import date

import dagster as dg

from billing_assets.build.execute import Outcome
from billing_assets.build.inputs import digest
from billing_assets.build.manifest import Node
from billing_assets.build.statistics import Sizes, measure
from billing_assets.defs.asset_graph import AssetGraph
from billing_assets.defs.dbt_log import progress
from billing_assets.defs.translator import asset_key
from billing_assets.warehouse.interface import Warehouse

Metadata = dict[str, int | float | str]


def materializations(
    context: dg.AssetExecutionContext,
    graph: AssetGraph,
    warehouse: Warehouse,
    outcome: Outcome,
    partitions: frozenset[date],
) -> Iterator[dg.MaterializeResult[None] | dg.AssetMaterialization]:
    """A result for each selected asset. What had to be built beside the selection is recorded too."""
    plan, ledger = outcome.plan, outcome.ledger
    selected = {node for node in graph.tables if asset_key(node) in context.selected_asset_keys}
    results = selected if outcome.is_good else selected & outcome.made
    progress.info("Recording the run")
    sizes = measure(warehouse, results | outcome.made.intersection(graph.tables), plan.days | partitions)
    built_from = [*map(repr, ledger.built.items()), *ledger.configuration.values(), *ledger.other_models.values()]
    version = digest([ledger.models, *built_from])

    for view in outcome.made.intersection(graph.raw_views, plan.nodes):
        yield dg.AssetMaterialization(asset_key(view))
    for node in graph.tables:
        key, size, tags = asset_key(node), sizes.get(node), {"dagster/data_version": version}
        if node.is_daily and node in outcome.made:
            days = (plan.raw_days if node.reads_raw else plan.days) - (partitions if node in results else set())
            for day in graph.partition_keys(days):
                yield dg.AssetMaterialization(key, metadata=_size(size, day), partition=day, tags=tags)
        whole = {} if node.is_daily else _size(size, None) | _effort(node, outcome)
        if node in results:
            for day in graph.partition_keys(partitions) if node.is_daily else ():
                context.add_asset_metadata(_size(size, day), asset_key=key, partition_key=day)
            yield dg.MaterializeResult(key, metadata=whole, data_version=dg.DataVersion(version))
        elif node in outcome.made and not node.is_daily:
            yield dg.AssetMaterialization(key, metadata=whole, tags=tags)


def _size(sizes: Sizes | None, day: str | None) -> Metadata:
    if sizes is None:
        return {}
    size = sizes.on(date.fromisoformat(day) if day else None)
    metadata: Metadata = {"dagster/partition_row_count" if sizes.column else "dagster/row_count": size.rows}
    if size.cost_usd is not None:
        metadata["cost_usd"] = float(size.cost_usd)
    if day and sizes.column == "usage_month":
        metadata["month"] = day[:7]
    return metadata


def _effort(node: Node, outcome: Outcome) -> Metadata:
    result = outcome.results.get(node.id)
    effort: Metadata = {"seconds": round(result.seconds, 2), "bytes_billed": result.bytes_billed} if result else {}
    return {name: value for name, value in effort.items() if value}
