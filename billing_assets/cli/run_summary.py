"""What a run prints."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from itertools import zip_longest
from typing import TYPE_CHECKING

from billing_assets.build import summary
from billing_assets.build.days import describe
from billing_assets.cli.console import money, print_table, say
from billing_assets.warehouse.interface import Warehouse

if TYPE_CHECKING:
    from billing_assets.defs.launch import CheckReport, RunReport

MOST_ROWS = 12
MOST_WARNINGS, MOST_BLOCKS = 4, 25


def print_cost(warehouse: Warehouse, days: Collection[date]) -> None:
    costs = summary.cost_by(warehouse, days) if days else {}
    if not costs.get("vendor"):
        say("\nThese days have no cost." if days else "\nNo day needed building. `billing load PATH` takes exports.")
        return
    total = sum((cost for _, cost in costs["vendor"]), Decimal(0))
    columns = [_largest(costs[name]) for name in summary.BREAKDOWNS]
    print_table(
        [heading for name in summary.BREAKDOWNS for heading in (name.capitalize(), "USD")],
        [[cell for pair in row for cell in pair] for row in zip_longest(*columns, fillvalue=("", ""))],
        title=f"{money(total)} USD, {describe(days)}",
    )
    if unowned := summary.largest_unowned(warehouse, days):
        print_table(
            ["Vendor", "Account", "Service", "Resource", "USD"],
            [[item.vendor, item.account_id, item.service, item.resource_id, money(item.cost_usd)] for item in unowned],
            title="Largest unowned items",
        )
        rule_id = "claim-" + hashlib.sha256(repr(unowned[0]).encode()).hexdigest()[:4]
        say("\nTo claim the first, add this line to config/dim_cost_allocation_rules.csv and run again:")
        say(f"  {unowned[0].claiming_rule(rule_id)}")


def _largest(costs: list[tuple[str, Decimal]]) -> list[tuple[str, str]]:
    if len(costs) > MOST_ROWS:
        rest = costs[MOST_ROWS - 1 :]
        costs = [*costs[: MOST_ROWS - 1], (f"{len(rest)} others", sum((cost for _, cost in rest), Decimal(0)))]
    return [(name, money(cost)) for name, cost in costs]


def print_checks(report: RunReport) -> None:
    if report.checks:
        say("\nChecks")
    for check in sorted(report.checks, key=lambda check: (check.blocks, bool(check.messages), check.title)):
        _print_check(check)
    say(f"\n{report.failure}" if report.failure else "")
    say(f"Run {report.run_id[:8]} {'failed' if report.failure else 'is done'}. `billing ui` shows it.")


def _print_check(check: CheckReport) -> None:
    say(f"  {'BLOCKED' if check.blocks else 'warning' if check.messages else 'ok':8}{check.title}")
    most = MOST_BLOCKS if check.blocks else MOST_WARNINGS
    for message in check.messages[:most]:
        say(f"{'':12}{message}")
    if len(check.messages) > most:
        say(f"{'':12}And more: see `billing status`.")
