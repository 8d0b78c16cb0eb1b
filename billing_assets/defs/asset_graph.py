"""Which dbt nodes are assets, and how they hang together.

Dagster starts a run of a backfill for each layer of partitioned or unpartitioned assets. So that a backfill is one
run, nothing that can be materialized lies upstream of a daily asset, except other daily assets:

- The views between raw and the line items hold no data. They are shown, and cannot be materialized.
- The stored steps between the facts, such as int_cost_daily, are part of the assets that they lead to.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from graphlib import TopologicalSorter

import dagster as dg

from billing_assets.build.checks import Check, checks_of, name_in_dagster
from billing_assets.build.manifest import Manifest, Node
from billing_assets.defs.translator import asset_key
from billing_assets.warehouse.interface import MARTS


def daily_partitions(first_data_day: date | None) -> dg.DailyPartitionsDefinition:
    """UTC days, from the oldest with data up to and including today."""
    first = min(first_data_day or date.max, datetime.now(UTC).date())
    return dg.DailyPartitionsDefinition(start_date=first.isoformat(), timezone="UTC", end_offset=1)


@dataclass(frozen=True)
class AssetGraph:
    manifest: Manifest
    partitions: dg.DailyPartitionsDefinition

    @cached_property
    def tables(self) -> list[Node]:
        """Those that can be materialized, each after all that it reads."""
        steps = {node for node in self._feeding if not node.is_daily and node.dataset != MARTS}
        shown = set(self.manifest.tables) - steps - set(self.raw_views)
        order = TopologicalSorter({node: self.manifest.parents(node) for node in self.manifest.nodes.values()})
        return [node for node in order.static_order() if node in shown]

    @cached_property
    def daily_tables(self) -> list[Node]:
        return [node for node in self.tables if node.is_daily]

    @cached_property
    def raw_views(self) -> list[Node]:
        stored = self.manifest.downstream(node for node in self.manifest.tables if node.materialized != "view")
        return [node for node in self.manifest.tables if node not in stored and node.is_shipped]

    @cached_property
    def checks(self) -> dict[dg.AssetCheckKey, Check]:
        return {
            dg.AssetCheckKey(asset_key(self._shown_on(check.table)), name_in_dagster(check.title)): check
            for check in checks_of(self.manifest)
        }

    def parents(self, node: Node) -> set[Node]:
        """Where a parent is a step, its nearest shown ancestors stand in, less those that another implies."""
        direct = {parent for parent in self.manifest.parents(node) if self._is_shown(parent, node)}
        beyond = {each for step in set(self.manifest.parents(node)) - direct for each in self._shown_above(step, node)}
        implied = {above for each in direct | beyond for above in self.manifest.upstream(self.manifest.parents(each))}
        return direct | (beyond - implied)

    def partition_keys(self, days: frozenset[date]) -> list[str]:
        """A day in the future, or older than the definitions know of, has no partition."""
        first, last = self.partitions.get_first_partition_key() or "", self.partitions.get_last_partition_key() or ""
        return [key for key in map(date.isoformat, sorted(days)) if first <= key <= last]

    @cached_property
    def _feeding(self) -> set[Node]:
        return self.manifest.upstream(node for node in self.manifest.tables if node.is_daily)

    def _is_shown(self, node: Node, reader: Node) -> bool:
        is_asset = node in self.tables and (node.is_daily or not reader.is_daily)
        return is_asset or node.kind == "source" or node in self.raw_views

    def _shown_above(self, step: Node, reader: Node) -> set[Node]:
        found: set[Node] = set()
        for parent in self.manifest.parents(step):
            if parent.meta.get("diagnostic"):  # the gate names it only to wait for the checks of the facts
                found |= self.manifest.upstream([parent]).intersection(self.daily_tables)
            else:
                found |= {parent} if self._is_shown(parent, reader) else self._shown_above(parent, reader)
        return found

    def _shown_on(self, tested: Node) -> Node:
        readers = self.manifest.downstream([tested])
        return next((node for node in self.tables if node in readers), self.manifest.table("fact_cost_attributed"))
