"""Alerts come from sensors, outside any run, so a channel that is down cannot fail a build."""

import time
from pathlib import Path

import dagster as dg

from billing_assets.defs.resources import Billing
from billing_assets.defs.runs import failure_text, has_flag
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
        monitor_all_code_locations=True,  # a run from the command line belongs to none
    )
    def alert(context: dg.RunStatusSensorContext, billing: Billing) -> None:
        outbox = Outbox(Workspace(Path(billing.home)))  # also without its billing.toml, which is worth an alert
        outbox.add(finished_run(context.instance, context.dagster_run))
        outbox.send(time.time(), context.log.warning)

    return alert


alert_on_success = _alert_on(dg.DagsterRunStatus.SUCCESS, "Sends the new warnings of a run that succeeded.")
alert_on_failure = _alert_on(
    dg.DagsterRunStatus.FAILURE, "Sends what blocked or broke a run, unless it was sent before."
)


@dg.sensor(default_status=_RUNNING, minimum_interval_seconds=60)
def unsent_alerts(context: dg.SensorEvaluationContext, billing: Billing) -> dg.SkipReason:
    """Tries again to send the alerts that did not arrive."""
    workspace = Workspace(Path(billing.home))
    if not workspace.state_dir.is_dir():
        return dg.SkipReason("Nothing has run here yet.")
    outbox = Outbox(workspace)
    sent = outbox.send(time.time(), context.log.warning)
    return dg.SkipReason(f"{sent} sent, {len(outbox.unsent())} waiting.")


def finished_run(instance: dg.DagsterInstance, run: dg.DagsterRun) -> FinishedRun:
    def events(kind: dg.DagsterEventType) -> list[dg.DagsterEvent]:
        return [entry.get_dagster_event() for entry in instance.all_logs(run.run_id, of_type=kind)]

    checks = {event.asset_check_evaluation_data.check_name for event in events(_Event.ASSET_CHECK_EVALUATION)}
    failures = events(_Event.STEP_FAILURE)
    errors = [failure_text(event) for event in failures if not has_flag(event, "blocked")]
    if not failures:
        errors = [event.message or "The run failed." for event in events(_Event.RUN_FAILURE)]
    return FinishedRun(run.run_id, run.job_name, checks, errors)
