"""Row counts and cost totals of tables, for Dagster to show."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from billing_assets.build.days import sql_filter
from billing_assets.build.manifest import Node
from billing_assets.warehouse.interface import ATTRIB, Warehouse

# Counting these again would take a pass over every line, and conservation has shown them equal.
_LINE_FACTS = ("fact_cost_line_items", "fact_cost_attributed")


@dataclass(frozen=True)
class Size:
    rows: int = 0
    cost_usd: Decimal | None = None


@dataclass(frozen=True)
class Sizes:
    """Of one table: by day, by month or, under None, whole."""

    column: str | None
    by_period: dict[date | None, Size] = field(default_factory=dict)

    def on(self, day: date | None) -> Size:
        period = {"usage_date": day, "usage_month": day and day.replace(day=1), None: None}[self.column]
        return self.by_period.get(period, Size())


def measure(warehouse: Warehouse, tables: Iterable[Node], days: Collection[date]) -> Mapping[Node, Sizes]:
    """Daily assets are measured for these days. A table that would have to be read for all its days is left out."""
    sizes = {node: Sizes(_period_column(node)) for node in sorted(tables) if _is_cheap_to_measure(node)}
    selects = [
        f"select {at} as place, {_select(node, each.column, days)}" for at, (node, each) in enumerate(sizes.items())
    ]
    in_order = list(sizes.values())
    for place, period, rows, cost in warehouse.query(" union all ".join(selects)).rows if selects else ():
        in_order[place].by_period[period] = Size(int(rows), cost)
    return sizes


def _is_cheap_to_measure(node: Node) -> bool:
    return node.name in _LINE_FACTS or (node.materialized != "view" and (node.is_daily or not node.window))


def _period_column(node: Node) -> str | None:
    columns = node.properties["columns"] if node.is_daily else ()
    return next((name for name in ("usage_date", "usage_month") if name in columns), None)


def _select(node: Node, column: str | None, days: Collection[date]) -> str:
    table, rows = node.properties["relation_name"] if not node.is_shipped else node.table, "count(*)"
    if node.name in _LINE_FACTS:
        table, rows = f"{ATTRIB}.int_attributed_totals", "sum(line_count)"
    cost = "sum(cost_usd)" if node.is_shipped and "cost_usd" in node.properties["columns"] else "null"
    if column is None:
        return f"cast(null as date) as period, {rows} as n, {cost} as cost from {table}"
    periods = days if column == "usage_date" else {day.replace(day=1) for day in days}
    return (
        f"{column} as period, {rows} as n, {cost} as cost from {table} where {sql_filter(periods, column)} group by 2"
    )
