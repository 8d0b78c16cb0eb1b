"""How runs stand and why they failed."""

import time

import dagster as dg

from billing_assets.workspace.activity import is_alive, is_locked_by_another
from billing_assets.workspace.folder import Workspace

_Status = dg.DagsterRunStatus
_UNDER_WAY = [_Status.NOT_STARTED, _Status.STARTING, _Status.STARTED, _Status.CANCELING]
_LONGEST_START_SECONDS = 600


def clear_dead_runs(instance: dg.DagsterInstance, workspace: Workspace) -> None:
    """A killed run stays started in Dagster's storage, where it would hold up the queue for ever."""
    records = instance.get_run_records(dg.RunsFilter(statuses=_UNDER_WAY))
    dead = [record.dagster_run.run_id for record in records if _is_dead(instance, record)]
    # The lock also speaks for a run in another container, whose process cannot be seen from here.
    if dead and not is_locked_by_another(workspace):
        # Asked again, since a process also ends when its run does.
        for run in instance.get_runs(dg.RunsFilter(run_ids=dead, statuses=_UNDER_WAY)):
            instance.report_run_failed(run, "The run's process was killed. The next run takes up its days.")


def has_unfinished_run(instance: dg.DagsterInstance, job: str) -> bool:
    return bool(instance.get_run_ids(dg.RunsFilter(job_name=job, statuses=[_Status.QUEUED, *_UNDER_WAY]), limit=1))


def _is_dead(instance: dg.DagsterInstance, record: dg.RunRecord) -> bool:
    for start in instance.all_logs(record.dagster_run.run_id, of_type=dg.DagsterEventType.RUN_START):
        if pid := start.get_dagster_event().pid:
            return not is_alive(pid, seen_at=start.timestamp)
    return time.time() - record.update_timestamp.timestamp() > _LONGEST_START_SECONDS


def failure_text(step_failure: dg.DagsterEvent) -> str:
    data = step_failure.step_failure_data
    if data.user_failure_data:
        return data.user_failure_data.description or ""
    return (data.error.cause or data.error).message.strip() if data.error else "The run was interrupted."


def has_flag(step_failure: dg.DagsterEvent, flag: str) -> bool:
    """Our own failures say in their metadata whether input was `refused` or a check `blocked` the run."""
    data = step_failure.step_failure_data.user_failure_data
    return bool(data and flag in data.metadata and data.metadata[flag].value)
