"""The checks that fail now, on any day: what `billing status` lists and alerts are chosen from."""

from collections.abc import Callable
from dataclasses import dataclass

from billing_assets.build.findings import CheckResult
from billing_assets.build.ledger import read_ledger
from billing_assets.build.manifest import read_manifest
from billing_assets.ingest.files.inbox import Inbox
from billing_assets.monitoring.freshness import Observations, stale_vendors
from billing_assets.warehouse import open_warehouse
from billing_assets.workspace.folder import Workspace


@dataclass(frozen=True)
class SourceCheck:
    """A check on what has arrived. It needs no build, and only warns."""

    name: str
    title: str
    description: str
    messages: Callable[[Workspace, Observations], list[str]]


SOURCE_CHECKS = (
    SourceCheck(
        "vendors_are_fresh",
        "Freshness",
        "Each vendor in use has recent data.",
        lambda workspace, observed: stale_vendors(observed, workspace.settings),
    ),
    SourceCheck(
        "watched_files_are_loaded",
        "Watched folder",
        "No export in the watched folder was refused.",
        lambda workspace, _: Inbox(workspace).refusals(),
    ),
)


def model_checks(workspace: Workspace) -> list[CheckResult]:
    """Those that have ever run, each with the findings of every day's last build."""
    warehouse = open_warehouse(workspace)
    findings = read_ledger(workspace, warehouse).findings
    if not findings:
        return []
    manifest = read_manifest(warehouse.dbt_profile())
    results = []
    for check in manifest.checks:
        if check.name in findings:
            # An upgrade may have dropped a kind of finding since these were recorded.
            known = [found for found in findings[check.name] if found.kind in check.meta["messages"]]
            results.append(CheckResult(check, manifest.asset_of(check), known))
    return results
