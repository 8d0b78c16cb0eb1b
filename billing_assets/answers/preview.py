"""What a file of rules would change, had the built days been attributed with it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

import pyarrow as pa

from billing_assets.answers.analyses import Period, Record, as_json_rows, ask
from billing_assets.answers.rules import Rule
from billing_assets.warehouse.interface import Warehouse

Field = Literal["env", "app"]
Side = Literal["before", "after"]


@dataclass(frozen=True)
class Coverage:
    unattributed_usd: Decimal
    unattributed_share: Decimal | None  # of positive charges, as in unattributed_cost_daily


@dataclass(frozen=True)
class Preview:
    flows: list[Record]  # the rows of questions/preview_moves.sql
    idle_rules: list[Rule]

    @property
    def days(self) -> tuple[date, date]:
        return min(flow["first_day"] for flow in self.flows), max(flow["last_day"] for flow in self.flows)

    @property
    def changing_service_usd(self) -> Decimal:
        return self._sum("cost_usd", where="changes_service")

    def totals(self, field: Field, side: Side) -> dict[str, Decimal]:
        totals: dict[str, Decimal] = defaultdict(Decimal)
        for flow in self.flows:
            totals[flow[f"{field}_{side}"]] += flow["cost_usd"]
        return dict(totals)

    def moves(self, field: Field) -> list[tuple[str, str, Decimal]]:
        """From, to and how much, the largest first."""
        moved: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
        for flow in self.flows:
            if (before := flow[f"{field}_before"]) != (after := flow[f"{field}_after"]):
                moved[before, after] += flow["cost_usd"]
        return sorted(((*route, usd) for route, usd in moved.items()), key=lambda move: (-abs(move[2]), move))

    def coverage(self, side: Side) -> Coverage:
        unattributed, positive = f"is_unattributed_{side}", self._sum("positive_usd")
        share = self._sum("positive_usd", where=unattributed) / positive if positive else None
        return Coverage(self._sum("cost_usd", where=unattributed), share)

    def _sum(self, amount: str, where: str | None = None) -> Decimal:
        return sum((flow[amount] for flow in self.flows if where is None or flow[where]), Decimal(0))


def preview(warehouse: Warehouse, rules: pa.Table, period: Period) -> Preview:
    candidate = as_json_rows(rules.to_pylist())
    flows = ask(warehouse, "preview_moves", period, rules=candidate)
    idle = ask(warehouse, "preview_idle_rules", period, rules=candidate)
    return Preview(flows, sorted(map(Rule.of, idle)))
