"""Alerts come from sensors, outside any run, so a channel that is down cannot fail a build."""

import time
from functools import partial
from pathlib import Path

import dagster as dg

from billing_assets.defs.resources import Billing
from billing_assets.defs.runs import events_of, failure_text, has_flag, is_our_step, is_ours
from billing_assets.monitoring.alerts.outbox import FinishedRun, Outbox
from billing_assets.workspace.folder import Workspace

_RUNNING = dg.DefaultSensorStatus.RUNNING
_Event = dg.DagsterEventType


def _alert_on(status: dg.DagsterRunStatus, description: str) -> dg.SensorDefinition:
    @dg.run_status_sensor(
        name=f"alert_on_{status.value.lower()}",
        description=description,
        run_status=status,
        default_status=_RUNNING,
        monitor_all_code_locations=True,  # ours may have any name, so runs are told apart by their tag
    )
    def alert(context: dg.RunStatusSensorContext, billing: Billing) -> None:
        workspace = Workspace(Path(billing.home))  # also without its billing.toml, which is worth an alert
        if not is_ours(context.dagster_run, workspace):
            return
        outbox = Outbox(workspace)
        outbox.add(finished_run(context.instance, context.dagster_run))
        outbox.send(time.time(), context.log.warning)

    return alert


alert_on_success = _alert_on(dg.DagsterRunStatus.SUCCESS, "Sends the new warnings of a run that succeeded.")
alert_on_failure = _alert_on(
    dg.DagsterRunStatus.FAILURE, "Sends what blocked or broke a run, unless it was sent before."
)


@dg.sensor(
    default_status=_RUNNING, minimum_interval_seconds=60, description="Sends again the alerts that did not arrive."
)
def unsent_alerts(context: dg.SensorEvaluationContext, billing: Billing) -> dg.SkipReason:
    workspace = Workspace(Path(billing.home))
    if not workspace.state_dir.is_dir():
        return dg.SkipReason("Nothing has run here yet.")
    outbox = Outbox(workspace)
    sent = outbox.send(time.time(), context.log.warning)
    return dg.SkipReason(f"{sent} sent, {len(outbox.unsent())} waiting.")


def finished_run(instance: dg.DagsterInstance, run: dg.DagsterRun) -> FinishedRun:
    events = partial(events_of, instance, run)
    checks = {event.asset_check_evaluation_data.check_name for event in events(_Event.ASSET_CHECK_EVALUATION)}
    failures = events(_Event.STEP_FAILURE)
    errors = [
        failure_text(event) for event in failures if is_our_step(run, event.step_key) and not has_flag(event, "blocked")
    ]
    if not failures:
        errors = [event.message or "The run failed." for event in events(_Event.RUN_FAILURE)]
    return FinishedRun(run.run_id, run.job_name, checks, list(dict.fromkeys(errors)))
