"""A month's chargeback, in cents that add up."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from importlib.resources import files
from typing import Literal

from billing_assets.warehouse.interface import Result, Warehouse

Payer = Literal["app", "org_unit"]


@dataclass(frozen=True)
class Cost:
    """A row of statement.sql."""

    app: str
    org_unit_id: str
    is_shared: bool
    usd: Decimal


@dataclass(frozen=True)
class Line:
    name: str
    direct_usd: Decimal
    shared_usd: Decimal

    @property
    def total_usd(self) -> Decimal:
        return self.direct_usd + self.shared_usd


@dataclass(frozen=True)
class Statement:
    lines: list[Line]
    unfinished_vendors: dict[str, date | None]  # each with the day through which its data runs, if it has begun


def read_statement(warehouse: Warehouse, month: date, by: Payer) -> Statement:
    def query(name: str) -> Result:
        return warehouse.query(files(__package__).joinpath(name).read_text(encoding="utf-8"), {"month": month})

    costs = [Cost(*row) for row in query("statement.sql").rows]
    return Statement(statement_lines(costs, by), dict(query("unfinished_vendors.sql").rows))


def statement_lines(costs: Sequence[Cost], by: Payer) -> list[Line]:
    """The dearest first. Each line's two amounts add up to its total, and the lines to the month's rounded total."""
    cents: dict[str, list[Fraction]] = defaultdict(lambda: [Fraction(0), Fraction(0)])
    own_spend = _own_spend_by_org_unit(costs)
    for cost in costs:
        if by == "app":
            payers = {cost.app: Fraction(1)}
        else:
            payers = (cost.is_shared and own_spend.get(cost.app)) or {cost.org_unit_id: Fraction(1)}
        for name, weight in payers.items():
            cents[name][cost.is_shared] += 100 * Fraction(cost.usd) * weight / sum(payers.values())
    names = sorted(cents)
    exact = [sum(cents[name], Fraction(0)) for name in names]
    totals = _apportion(exact, _rounded(sum(exact, Fraction(0))))
    lines = [
        Line(name, *(Decimal(part).scaleb(-2) for part in _apportion(cents[name], total)))
        for name, total in zip(names, totals, strict=True)
    ]
    return sorted(lines, key=lambda line: -line.total_usd)


def _own_spend_by_org_unit(costs: Iterable[Cost]) -> dict[str, dict[str, Fraction]]:
    """An app's shared cost goes to the org units that pay its direct cost, in the same proportions."""
    spend: dict[str, dict[str, Fraction]] = defaultdict(dict)
    for cost in costs:
        if not cost.is_shared and cost.usd > 0:
            spend[cost.app][cost.org_unit_id] = Fraction(cost.usd)
    return spend


def _rounded(amount: Fraction) -> int:
    """Halves go away from zero."""
    return math.floor(abs(amount) + Fraction(1, 2)) * (1 if amount >= 0 else -1)


def _apportion(amounts: Sequence[Fraction], total: int) -> list[int]:
    """Round all down, then give what `total` still lacks to the largest remainders, the earlier on a tie."""
    whole = [math.floor(amount) for amount in amounts]
    by_remainder = sorted(range(len(amounts)), key=lambda index: whole[index] - amounts[index])
    for index in by_remainder[: total - sum(whole)]:
        whole[index] += 1
    return whole
