"""What the checks have found, as the step's results.

A check's result is what stands over all days, so a run of other days leaves a warning or a block in place.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

import dagster as dg

from billing_assets.build.execute import Outcome
from billing_assets.build.findings import CheckResult, Finding, recorded_results
from billing_assets.defs.asset_graph import AssetGraph
from billing_assets.defs.dagster_internals import evaluations

MOST_MESSAGES = 20


def check_specs(graph: AssetGraph) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(
            key.name,
            asset=key.asset_key,
            description=check.description or f"A dbt test of {check.table.name}.",
            blocking=check.can_block,
            partitions_def=graph.partitions if check.by_partition else None,
        )
        for key, check in graph.checks.items()
    ]


def check_results(
    context: dg.AssetExecutionContext, graph: AssetGraph, outcome: Outcome, partitions: frozenset[date]
) -> Iterator[object]:
    """Of the checks that are selected or ran. Each day's own comes first, since the UI heads a check with the last."""
    outputs = {spec.key: name for name, spec in context.assets_def.check_specs_by_output_name.items()}
    ran = {result.check for result in outcome.checks}
    standing = {result.check: result for result in recorded_results(graph.checks.values(), outcome.ledger.findings)}
    for key, check in graph.checks.items() if not outcome.errors else ():
        is_selected = key in context.selected_asset_check_keys
        if check not in standing or not (is_selected or check in ran):
            continue
        by_partition: dict[str | None, dg.AssetCheckResult] = {}
        if check.by_partition:
            days = (partitions if is_selected else frozenset()) | (outcome.plan.days if check in ran else set())
            by_partition |= _by_day(key, standing[check], graph.partition_keys(days))
        if is_selected:
            yield dg.Output(None, output_name=outputs[key])
        yield from evaluations(context, key, by_partition | {None: _result(key, standing[check])})


def as_check_result(key: dg.AssetCheckKey, messages: Sequence[str], *, blocks: bool = False) -> dg.AssetCheckResult:
    more = len(messages) - MOST_MESSAGES
    lines = [*messages[:MOST_MESSAGES], *[f"And {more} more: see `billing status`."] * (more > 0)]
    return dg.AssetCheckResult(
        asset_key=key.asset_key,
        check_name=key.name,
        passed=not messages,
        severity=dg.AssetCheckSeverity.ERROR if blocks else dg.AssetCheckSeverity.WARN,
        description="\n".join(lines) or None,
    )


def _by_day(key: dg.AssetCheckKey, result: CheckResult, days: Sequence[str]) -> dict[str | None, dg.AssetCheckResult]:
    findings: dict[str, list[Finding]] = defaultdict(list)
    for found in result.findings:
        findings[str(found.usage_date)].append(found)
    of_day = {day: CheckResult(result.check, findings[day]) for day in days}
    return {day: as_check_result(key, each.messages(), blocks=each.blocks) for day, each in of_day.items()}


def _result(key: dg.AssetCheckKey, result: CheckResult) -> dg.AssetCheckResult:
    """With the newest findings as a table, for their days and amounts."""
    newest = sorted(result.findings, key=lambda found: (found.is_blocking, str(found.usage_date)), reverse=True)
    metadata: dict[str, Any] = (
        {"findings": dg.MetadataValue.table(list(map(_record, newest[:MOST_MESSAGES])))} if newest else {}
    )
    return as_check_result(key, result.messages(), blocks=result.blocks).with_metadata(metadata)


def _record(finding: Finding) -> dg.TableRecord:
    def cell(value: object) -> str | float:
        return float(value) if isinstance(value, Decimal) else "" if value is None else str(value)

    return dg.TableRecord({name: cell(value) for name, value in vars(finding).items()})
