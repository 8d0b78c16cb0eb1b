"""Row counts and cost totals of what a run built, for Dagster to show."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from billing_assets.build.days import sql_filter
from billing_assets.build.manifest import Node
from billing_assets.warehouse.interface import ATTRIB, Warehouse

# Counting these again would take a pass over every line, and conservation has shown them equal.
_LINE_FACTS = ("fact_cost_line_items", "fact_cost_attributed")


@dataclass(frozen=True)
class Size:
    rows: int
    cost_usd: Decimal | None


def measure(warehouse: Warehouse, tables: Sequence[Node], days: Collection[date]) -> dict[str, dict[date | None, Size]]:
    """By table, then by day for those replaced by day; under None for the rest. Other views are not measured."""
    selects = [select for node in tables if (select := _select(node, days))]
    sizes: dict[str, dict[date | None, Size]] = {}
    for name, day, rows, cost in warehouse.query(" union all ".join(selects)).rows if selects else ():
        sizes.setdefault(name, {})[day] = Size(int(rows), cost)
    return sizes


def _select(node: Node, days: Collection[date]) -> str | None:
    is_line_fact = node.name in _LINE_FACTS
    is_by_day = node.window or "published_by" in node.meta
    if node.materialized == "view" and not is_by_day:
        return None
    table, rows = (f"{ATTRIB}.int_attributed_totals", "sum(line_count)") if is_line_fact else (node.table, "count(*)")
    cost = "sum(cost_usd)" if "cost_usd" in node.properties["columns"] else "null"
    if not is_by_day:
        return f"select '{node.name}' as name, cast(null as date) as day, {rows} as n, {cost} as cost from {table}"
    if not days or (node.window and node.window["column"] != "usage_date"):
        return None
    return (
        f"select '{node.name}' as name, usage_date as day, {rows} as n, {cost} as cost from {table} "
        f"where {sql_filter(days)} group by usage_date"
    )
