"""The dbt project as assets. One step builds them all, so that no selection can go round the checks."""

import io
import logging
from collections.abc import Iterator
from contextlib import redirect_stdout
from datetime import date

import dagster as dg
from dagster_dbt import dbt_assets

from billing_assets.build import days as day_sets
from billing_assets.build.execute import DbtCall, NodeResult, Outcome, build
from billing_assets.build.manifest import Manifest
from billing_assets.build.plan import Request
from billing_assets.build.statistics import measure
from billing_assets.defs import backfills, events
from billing_assets.defs.dagster_internals import reusing_connections, start_dbt
from billing_assets.defs.resources import Billing
from billing_assets.defs.translator import Translator, asset_key
from billing_assets.errors import Refusal
from billing_assets.warehouse.interface import Warehouse
from billing_assets.workspace.lock import take_turn

STEP = "billing_models"
progress = logging.getLogger("billing.progress")


class BuildConfig(dg.Config):
    """With no days here and no partitions, the run builds every day that is out of date."""

    first_day: str | None = None
    last_day: str | None = None
    skip_failed: bool = False


def model_assets(manifest: Manifest, days: dg.DailyPartitionsDefinition) -> dg.AssetsDefinition:
    @dbt_assets(
        name=STEP,
        manifest=manifest.document,
        dagster_dbt_translator=Translator(days),
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def billing_models(context: dg.AssetExecutionContext, config: BuildConfig, billing: Billing):  # type: ignore[no-untyped-def]
        try:
            with reusing_connections(context.instance):
                yield from _build(context, config, billing, days)
        except Refusal as refusal:
            raise dg.Failure(str(refusal), metadata={"refused": True}, allow_retries=False) from None

    return billing_models


def _build(
    context: dg.AssetExecutionContext, config: BuildConfig, billing: Billing, days: dg.DailyPartitionsDefinition
) -> Iterator[object]:
    workspace, warehouse = billing.workspace(), billing.warehouse()
    partitions = backfills.chosen_days(context)
    request = Request(
        first=min(partitions, default=config.first_day and date.fromisoformat(config.first_day)) or None,
        last=max(partitions, default=config.last_day and date.fromisoformat(config.last_day)) or None,
        only=frozenset(partitions) or None,
        skip_failed=config.skip_failed,
        # Someone who picks assets in the UI expects them to be made.
        force=bool(partitions or context.run.asset_selection or context.run.asset_check_selection),
    )
    with take_turn(workspace, on_wait=context.log.info):
        outcome = build(workspace, warehouse, request, lambda call: _run_dbt(context, call))
        sizes = {} if outcome.errors else measure(warehouse, outcome.tables, outcome.plan.days)
        progress.info("Recording the run")
        shown = events.shown_days(outcome.plan.days | set(partitions), days)
        yield from events.materializations(outcome, sizes, shown)
        yield from events.evaluations(context, outcome, shown)
        if not outcome.plan.is_needed:
            yield from events.standing_evaluations(context, workspace)
    backfills.drop_needless_runs(context, [asset_key(node) for node in outcome.tables])
    context.log.info(f"Days: {day_sets.describe(outcome.plan.days) or 'none were out of date'}.")
    if billed := warehouse.bytes_billed + sum(result.bytes_billed for result in outcome.results.values()):
        context.instance.add_run_tags(context.run.run_id, {"billing/bytes_billed": str(billed)})
    if not outcome.is_good:
        raise dg.Failure(_failure(outcome, warehouse), metadata={"blocked": not outcome.errors}, allow_retries=False)


def _run_dbt(context: dg.AssetExecutionContext, call: DbtCall) -> dict[str, NodeResult]:
    results_file = call.folder / "target" / "run_results.json"
    results_file.unlink(missing_ok=True)
    invocation = start_dbt(call)
    started = 0
    # dagster-dbt prints all that dbt does, even what is no event, such as a crash.
    with redirect_stdout(io.StringIO()) as printed:
        for event in invocation.stream_raw_events():
            if event.raw_event["info"]["name"] == "LogStartLine":
                started += 1
                name = event.raw_event["data"]["node_info"]["node_name"]
                progress.info(f"Building {started}/{call.node_count}: {name}")
    status = invocation.process.wait()
    context.log.info(printed.getvalue())
    if not results_file.exists():
        last_lines = printed.getvalue().splitlines()[-5:]
        return {"dbt": NodeResult("error", "\n".join([f"ended with status {status}.", *last_lines]))}
    return {
        result["unique_id"].split(".")[2]: NodeResult(
            result["status"],
            result["message"] or "",
            result["execution_time"],
            result["adapter_response"].get("bytes_billed") or 0,
        )
        for result in invocation.get_artifact("run_results.json")["results"]
    }


def _failure(outcome: Outcome, warehouse: Warehouse) -> str:
    blocked = [f"{check.title} blocked the run." for check in outcome.checks if check.blocks]
    marts = "The marts keep their last good numbers."
    if not warehouse.holds_marts_back and outcome.may_have_written_marts:
        marts = "Some marts may already hold this run's days. Do not rely on those days until a run succeeds."
    return "\n".join([*outcome.errors, *blocked, marts])
