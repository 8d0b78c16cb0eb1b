"""A workspace's own Dagster instance."""

from pathlib import Path

import dagster as dg
import yaml

from billing_assets.atomic_files import write_atomically
from billing_assets.defs.dagster_internals import instance_ref
from billing_assets.defs.runs import WORKSPACE_TAG
from billing_assets.errors import Refusal
from billing_assets.workspace.folder import Workspace

SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    # Our runs take turns. Other people's do not wait for them.
    "concurrency": {
        "runs": {
            "tag_concurrency_limits": [{"key": WORKSPACE_TAG, "value": {"applyLimitPerUniqueValue": True}, "limit": 1}]
        }
    },
    "retention": {"sensor": {"purge_after_days": {"skipped": 2, "failure": 30}}},
    # dbt's output goes into each run's event log.
    "compute_logs": {"module": "dagster.core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
}


def instance_home(workspace: Workspace) -> Path:
    """Its dagster.yaml is written once, and is then the operator's to edit."""
    workspace.make_private_state()
    settings = workspace.dagster_dir / "dagster.yaml"
    if not settings.exists():
        write_atomically(settings, yaml.safe_dump(SETTINGS))
    return workspace.dagster_dir


def open_instance(workspace: Workspace) -> dg.DagsterInstance:
    home = instance_home(workspace)
    try:
        settings = yaml.safe_load((home / "dagster.yaml").read_bytes()) or {}
        return dg.DagsterInstance.from_ref(instance_ref(home, settings))
    except OSError:
        raise
    except Exception as error:  # each storage has errors of its own, whose text may hold the database's password
        raise Refusal(
            f"Dagster's storage cannot be opened ({type(error).__name__}).\n"
            f"Check {home / 'dagster.yaml'}, its variables and its database. PostgreSQL needs the `postgres` extra."
        ) from None
