"""What the checks say of a month."""

from dataclasses import dataclass
from typing import Literal

from billing_assets.answers.analyses import Period
from billing_assets.build.findings import CheckResult
from billing_assets.build.ledger import read_ledger
from billing_assets.build.manifest import read_manifest
from billing_assets.monitoring.freshness import observe_raw, stale_vendors
from billing_assets.warehouse.interface import Warehouse
from billing_assets.workspace.folder import Workspace

_WORST_FIRST = ("blocked", "warning", "passed")


@dataclass(frozen=True)
class Check:
    title: str
    status: Literal["blocked", "warning", "passed"]
    messages: list[str]


def read_checks(workspace: Workspace, warehouse: Warehouse, period: Period) -> list[Check]:
    """Those that have run. A block counts whatever its day, since it holds back the whole of its run."""
    recorded = read_ledger(workspace, warehouse).findings
    manifest = read_manifest(warehouse.dbt_profile())
    stale = stale_vendors(observe_raw(workspace), workspace.settings)
    checks = [Check("Freshness", "warning" if stale else "passed", stale)]
    for node in (node for node in manifest.checks if node.name in recorded):
        findings = [
            found
            for found in recorded[node.name]
            if found.kind in node.meta["messages"]
            if found.is_blocking or found.usage_date is None or found.usage_date in period
        ]
        result = CheckResult(node, manifest.asset_of(node), findings)
        checks.append(
            Check(result.title, "blocked" if result.blocks else "warning" if findings else "passed", result.messages())
        )
    return sorted(checks, key=lambda check: (_WORST_FIRST.index(check.status), check.title))
