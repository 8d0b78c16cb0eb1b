"""The sensors that start the main job. None adds a run while one is queued or under way."""

import time
from collections.abc import Callable

import dagster as dg

from billing_assets.build.inputs import digest
from billing_assets.defs.jobs import MAIN_JOB, billing_job, run_config
from billing_assets.defs.models import BuildConfig
from billing_assets.defs.resources import Billing
from billing_assets.defs.runs import clear_dead_runs, has_unfinished_run
from billing_assets.defs.sources import SourcesConfig
from billing_assets.errors import Refusal
from billing_assets.ingest.files.inbox import Inbox
from billing_assets.ingest.tables.observe import unread_changes
from billing_assets.monitoring.pending import Attempts, Work, last_edit, pending_build
from billing_assets.workspace.activity import is_locked_by_another
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.settings.schedule import Schedule

_RUNNING = dg.DefaultSensorStatus.RUNNING

FindWork = Callable[[Workspace, float], Work | dg.SkipReason]


@dg.sensor(job=billing_job, default_status=_RUNNING, minimum_interval_seconds=30)
def watched_folder(context: dg.SensorEvaluationContext, billing: Billing) -> dg.RunRequest | dg.SkipReason:
    """Loads and builds the exports in the watched folder, once they have finished arriving."""
    return _tick(context, billing, _new_files, SourcesConfig(load_watched_folder=True, reread_tables=False))


@dg.sensor(job=billing_job, default_status=_RUNNING, minimum_interval_seconds=60)
def out_of_date_days(context: dg.SensorEvaluationContext, billing: Billing) -> dg.RunRequest | dg.SkipReason:
    """Builds the days that a load, a pull or an edit put out of date. A blocked day waits until its inputs change."""
    return _tick(context, billing, _stale_days, SourcesConfig(retry_errors=True, reread_tables=False))


@dg.sensor(job=billing_job, default_status=_RUNNING, minimum_interval_seconds=300)
def changed_tables(context: dg.SensorEvaluationContext, billing: Billing) -> dg.RunRequest | dg.SkipReason:
    """Reads and builds what another job wrote to the tables under [sources]. It looks only at their metadata."""
    return _tick(context, billing, _changed_tables, SourcesConfig(only_changed_tables=True))


def _changed_tables(workspace: Workspace, now: float) -> Work | dg.SkipReason:
    try:
        changes = unread_changes(workspace)
    except Refusal as refusal:
        return dg.SkipReason(str(refusal))  # the table may be being made again; if not, the daily run reports it
    if not changes:
        return dg.SkipReason("No table has changed.")
    last_change = max(last_edit(workspace), *(look.modified_at for look in changes.values()))
    if now - last_change < workspace.settings.schedule.settle_seconds:
        return dg.SkipReason("A table or the configuration changed a moment ago.")
    return Work(", ".join(changes), digest(name + look.stamp for name, look in changes.items()))


def _new_files(workspace: Workspace, now: float) -> Work | dg.SkipReason:
    try:
        waiting = Inbox(workspace).waiting(now)
    except Refusal as refusal:
        return dg.SkipReason(str(refusal))  # the other sensor reports it
    if not waiting:
        return dg.SkipReason("No new export has finished arriving.")
    return Work(
        f"{sum(len(bundle.files) for bundle in waiting)} new file(s)", digest(repr(each.stamps) for each in waiting)
    )


def _stale_days(workspace: Workspace, now: float) -> Work | dg.SkipReason:
    settings, work = Schedule(), None
    try:
        settings = workspace.settings.schedule
        work = pending_build(workspace)
    except Refusal as refusal:
        # One run fails on it, which is how people hear of it.
        work = Work(str(refusal), digest([str(refusal)]), may_pass_later=False)
    if work and now - last_edit(workspace) < settings.settle_seconds:
        return dg.SkipReason("The configuration was edited a moment ago.")
    return work or dg.SkipReason("Every day is up to date, or blocked by a check.")


def _tick(
    context: dg.SensorEvaluationContext, billing: Billing, find_work: FindWork, sources: SourcesConfig
) -> dg.RunRequest | dg.SkipReason:
    try:
        workspace = billing.workspace()
    except Refusal as refusal:
        return dg.SkipReason(str(refusal))
    clear_dead_runs(context.instance, workspace)
    if has_unfinished_run(context.instance, MAIN_JOB) or is_locked_by_another(workspace):
        return dg.SkipReason("A load or run is under way.")
    now = time.time()
    work = find_work(workspace, now)
    if isinstance(work, dg.SkipReason):
        context.update_cursor(Attempts().model_dump_json())
        return work
    attempts = Attempts.model_validate_json(context.cursor or "{}").after_trying(work, now)
    if attempts is None:
        return dg.SkipReason(f"Tried already, and waiting for a retry, a change or the daily run: {work.description}")
    context.update_cursor(attempts.model_dump_json())
    context.log.info(f"Try {attempts.count}: {work.description}")
    return dg.RunRequest(run_config=run_config(sources, BuildConfig(skip_failed=True)))
