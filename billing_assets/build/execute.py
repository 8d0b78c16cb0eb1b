"""One build: write the inputs, run dbt, read the checks, publish, and keep the ledger true at every step."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from billing_assets.build import days as day_sets
from billing_assets.build.batches import in_batches
from billing_assets.build.findings import CheckResult, Finding, read_findings
from billing_assets.build.inputs import Inputs, read_inputs
from billing_assets.build.ledger import Ledger, read_ledger, write_ledger
from billing_assets.build.manifest import Manifest, Node, read_manifest
from billing_assets.build.plan import Plan, Request, make_plan, signature
from billing_assets.build.project import dbt_environment, prepare
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.warehouse.interface import NORM, Warehouse
from billing_assets.workspace.folder import Workspace

GATE = "int_cost_daily"
COMPARED_WITH = timedelta(days=31)
_RAN = ("success", "pass", "warn", "fail")
_WORST_LAST = ("success", "pass", "warn", "skipped", "fail", "error")


@dataclass(frozen=True)
class DbtCall:
    arguments: list[str]
    environment: dict[str, str]
    folder: Path
    node_count: int


@dataclass(frozen=True)
class NodeResult:
    status: str  # dbt's: success, pass, warn, fail, error or skipped
    message: str
    seconds: float = 0
    bytes_billed: int = 0

    def and_then(self, later: "NodeResult") -> "NodeResult":
        worse = max(later, self, key=lambda result: _WORST_LAST.index(result.status))
        return replace(worse, seconds=self.seconds + later.seconds, bytes_billed=self.bytes_billed + later.bytes_billed)


RunDbt = Callable[[DbtCall], Mapping[str, NodeResult]]


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    tables: list[Node]  # those whose new rows can be read
    checks: list[CheckResult]
    results: Mapping[str, NodeResult]
    errors: list[str]

    @property
    def is_good(self) -> bool:
        return not self.errors and not any(check.blocks for check in self.checks)

    @property
    def may_have_written_marts(self) -> bool:
        return GATE not in self.results or self.results[GATE].status != "skipped"


def build(workspace: Workspace, warehouse: Warehouse, request: Request, run_dbt: RunDbt) -> Outcome:
    """The caller holds the workspace's lock."""
    inputs, ledger = read_inputs(workspace), read_ledger(workspace, warehouse)
    plan = make_plan(inputs, ledger, request, is_built=warehouse.is_built())
    if not plan.is_needed:
        return Outcome(plan, [], [], {}, [])
    manifest = read_manifest(warehouse.dbt_profile())
    folder = prepare(workspace, warehouse.dbt_profile())
    unpublished_before = set(ledger.unpublished)
    _record_start(ledger, plan)
    write_ledger(workspace, warehouse, ledger)

    warehouse.sync_raw(RawStore(workspace).files())
    warehouse.write_inputs(inputs.tables)
    results, findings = _run_batches(plan, manifest, warehouse, folder, run_dbt)
    outcome = _judge(plan, manifest, results, findings)

    _record_findings(ledger, outcome)
    if outcome.is_good:
        warehouse.publish(manifest.marts(), None if plan.from_nothing else {day.replace(day=1) for day in plan.days})
        _record_success(ledger, plan, inputs)
    else:
        if outcome.checks and not outcome.errors:
            warehouse.publish(manifest.marts(diagnostic_only=True), months=())
        if not outcome.may_have_written_marts:
            ledger.unpublished = unpublished_before
        _record_failure(ledger, outcome, inputs)
    write_ledger(workspace, warehouse, ledger)
    return outcome


def tables_to_build(plan: Plan, manifest: Manifest) -> list[Node]:
    def is_wanted(node: Node) -> bool:
        if node.window and not plan.from_nothing:
            return bool(plan.raw_days if node.window["stage"] == "lines" else plan.days)
        return plan.with_views or not node.is_fixed

    return list(filter(is_wanted, manifest.tables))


def dbt_call(plan: Plan, manifest: Manifest, folder: Path, without: Collection[str] = ()) -> DbtCall:
    names = [node.name for node in tables_to_build(plan, manifest) + manifest.checks if node.name not in without]
    arguments = ["build", "--indirect-selection", "empty", "--select", *names] + ["--full-refresh"] * plan.from_nothing
    return DbtCall(arguments, dbt_environment(folder) | window_variables(plan.days, plan.raw_days), folder, len(names))


def window_variables(days: frozenset[date], raw_days: frozenset[date]) -> dict[str, str]:
    """What macros/partition_filter.sql reads. A day is judged against the month before it, so a change reaches on."""
    compared = {later for day in days for later in day_sets.every_day(day, day + COMPARED_WITH)}
    return {
        f"BILLING_{stage}_DAYS": ",".join(f"{first}:{last}" for first, last in day_sets.spans(chosen))
        for stage, chosen in (("ATTRIBUTION", days), ("LINES", raw_days), ("COMPARED", compared))
    }


def _run_batches(
    plan: Plan, manifest: Manifest, warehouse: Warehouse, folder: Path, run_dbt: RunDbt
) -> tuple[dict[str, NodeResult], dict[str, list[Finding]]]:
    """Several batches go through three stages: up to the gate, from the gate on, and the checks of whole marts."""
    batches = in_batches(plan, warehouse.most_months_per_call)
    everything = {node.name for node in manifest.tables + manifest.checks}
    gated = manifest.downstream_of(GATE)
    last_checks = gated & {check.name for check in manifest.checks}
    results: dict[str, NodeResult] = {}
    findings: dict[str, list[Finding]] = {}
    for stage in [everything] if len(batches) == 1 else [everything - gated, gated - last_checks, last_checks]:
        if any(result.status in ("fail", "error") for result in results.values()):
            results.setdefault(GATE, NodeResult("skipped", ""))
            break
        for batch in batches:
            ran = run_dbt(dbt_call(batch, manifest, folder, without=everything - stage))
            results |= {name: results[name].and_then(new) if name in results else new for name, new in ran.items()}
            failed = [c for c in manifest.checks if c.name in ran and ran[c.name].status in ("warn", "fail")]
            for name, found in read_findings(warehouse, failed).items():
                known = set(findings.setdefault(name, []))
                findings[name] += [finding for finding in found if finding not in known]
            if any(result.status == "error" for result in ran.values()):
                break
    return results, findings


def _judge(
    plan: Plan, manifest: Manifest, results: Mapping[str, NodeResult], findings: Mapping[str, list[Finding]]
) -> Outcome:
    def status(node: Node) -> str:
        return results[node.name].status if node.name in results else "skipped"

    checks = [
        CheckResult(check, manifest.asset_of(check), findings.get(check.name, []))
        for check in manifest.checks
        if status(check) in _RAN
    ]
    errors = [f"{name}: {result.message}" for name, result in results.items() if result.status == "error"]
    wanted = tables_to_build(plan, manifest)
    is_blocked = any(check.blocks for check in checks)
    if not errors and not is_blocked:
        errors = [f"{node.name} did not run." for node in wanted + manifest.checks if status(node) not in _RAN]

    held_back = set(manifest.marts()) if errors or is_blocked else set()
    if not errors:
        held_back -= set(manifest.marts(diagnostic_only=True))
    # A view shows the new rows of the tables under it without being made again.
    unmade = [node for node in manifest.tables if node not in wanted and node.name not in held_back]
    views = [node for node in unmade if node.materialized == "view" and (node.is_daily or node.dataset != NORM)]
    tables = [node for node in wanted if status(node) == "success" and node.name not in held_back]
    return Outcome(plan, tables + (views if plan.days and not errors else []), checks, results, errors)


def _record_start(ledger: Ledger, plan: Plan) -> None:
    ledger.attempted |= {day: day in plan.raw_days for day in plan.days}
    ledger.unpublished |= plan.days
    ledger.configuration = ""
    if plan.from_nothing:
        ledger.models = "being replaced"


def _record_findings(ledger: Ledger, outcome: Outcome) -> None:
    for result in outcome.checks:
        older = ledger.findings.get(result.check.name, [])
        kept = [found for found in older if found.usage_date and found.usage_date not in outcome.plan.days]
        ledger.findings[result.check.name] = list(dict.fromkeys([*kept, *result.findings]))


def _record_success(ledger: Ledger, plan: Plan, inputs: Inputs) -> None:
    if plan.from_nothing:
        ledger.built.clear()
    for day in plan.days:
        for record in (ledger.built, ledger.attempted, ledger.failed):
            record.pop(day, None)
        if day in inputs.fingerprints:
            ledger.built[day] = inputs.fingerprints[day]
    ledger.unpublished.clear()
    ledger.models, ledger.configuration, ledger.failed_without_days = inputs.models, inputs.configuration, ""


def _record_failure(ledger: Ledger, outcome: Outcome, inputs: Inputs) -> None:
    """Only the days with a blocking finding count as failed, so that a sensor goes on to build the others."""
    blocked = {found.usage_date for check in outcome.checks for found in check.findings if found.is_blocking}
    guilty = outcome.plan.days.intersection(blocked)
    in_every_run = ledger.unpublished | (set(ledger.built) if outcome.plan.from_nothing else set())
    if outcome.errors or not guilty or guilty & in_every_run:
        guilty = outcome.plan.days
    ledger.failed |= {day: signature(day, inputs) for day in guilty}
    if guilty == outcome.plan.days:
        ledger.failed_without_days = signature(None, inputs)
