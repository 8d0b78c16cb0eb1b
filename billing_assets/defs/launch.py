"""Runs the main job in this process, recorded in the workspace's instance."""

from dataclasses import dataclass

import dagster as dg
from sqlalchemy.exc import OperationalError

from billing_assets.build.plan import Request
from billing_assets.defs.dagster_internals import LISTED_UNDER_ITS_JOB, reusing_connections
from billing_assets.defs.graph import build_definitions
from billing_assets.defs.instance import open_instance
from billing_assets.defs.jobs import MAIN_JOB, run_config
from billing_assets.defs.models import BuildConfig
from billing_assets.defs.runs import clear_dead_runs, failure_text, has_flag
from billing_assets.defs.sources import SourcesConfig
from billing_assets.errors import Refusal
from billing_assets.workspace.folder import Workspace

FROM_COMMAND_LINE = {"billing/launcher": "command line"}
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@dataclass(frozen=True)
class CheckReport:
    title: str
    blocks: bool
    messages: list[str]


@dataclass(frozen=True)
class RunReport:
    run_id: str
    checks: list[CheckReport]
    failure: str | None


def launch(workspace: Workspace, request: Request) -> RunReport:
    try:
        return _launch(workspace, request)
    except OperationalError as error:
        raise OSError(f"Dagster could not record the run in {workspace.dagster_dir}: {error.orig}") from None


def _launch(workspace: Workspace, request: Request) -> RunReport:
    config = BuildConfig(
        first_day=request.first.isoformat() if request.first else None,
        last_day=request.last.isoformat() if request.last else None,
    )
    job = build_definitions(workspace).resolve_job_def(MAIN_JOB)
    with open_instance(workspace) as instance, reusing_connections(instance):
        clear_dead_runs(instance, workspace)
        result = job.execute_in_process(
            run_config=run_config(SourcesConfig(reread_tables=False), config) | _QUIET,
            instance=instance,
            tags=LISTED_UNDER_ITS_JOB | FROM_COMMAND_LINE,
            raise_on_error=False,
        )
    checks = [
        CheckReport(
            str(found.metadata["title"].value),
            not found.passed and found.severity == dg.AssetCheckSeverity.ERROR,
            [] if found.passed else list(found.metadata["messages"].value),  # type: ignore[arg-type]
        )
        for found in result.get_asset_check_evaluations()
        if found.partition is None
    ]
    return RunReport(result.run_id, checks, None if result.success else _failure(result))


def _failure(result: dg.ExecuteInProcessResult) -> str:
    for event in result.get_step_failure_events():
        if has_flag(event, "refused"):
            raise Refusal(failure_text(event))
        return failure_text(event)
    return "The run was interrupted."
