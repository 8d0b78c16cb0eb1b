"""A workspace's own Dagster instance."""

import os
from pathlib import Path

import dagster as dg
import yaml

from billing_assets.atomic_files import write_atomically
from billing_assets.errors import Refusal
from billing_assets.workspace.folder import Workspace

SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "concurrency": {"runs": {"max_concurrent_runs": 1}},
    # dbt's output goes into each run's event log.
    "compute_logs": {"module": "dagster.core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
}


def instance_home(workspace: Workspace) -> Path:
    """Its dagster.yaml is written once, and is then the operator's to edit."""
    settings = workspace.dagster_dir / "dagster.yaml"
    if not settings.exists():
        write_atomically(settings, yaml.safe_dump(SETTINGS))
    return workspace.dagster_dir


def code_locations(workspace: Workspace) -> Path:
    """The checkout's workspace.yaml, for an installed package."""
    path = workspace.dagster_dir / "workspace.yaml"
    location = {"python_module": {"module_name": "billing_assets.definitions", "location_name": "billing"}}
    write_atomically(path, yaml.safe_dump({"load_from": [location]}))
    return path


def open_instance(workspace: Workspace) -> dg.DagsterInstance:
    home = instance_home(workspace)
    try:
        return dg.DagsterInstance.from_config(os.fspath(home))
    except OSError:
        raise
    except Exception as error:  # each storage has errors of its own, whose text may hold the database's password
        raise Refusal(
            f"Dagster's storage cannot be opened ({type(error).__name__}).\n"
            f"Check {home / 'dagster.yaml'}, its variables and its database. PostgreSQL needs the `postgres` extra."
        ) from None
