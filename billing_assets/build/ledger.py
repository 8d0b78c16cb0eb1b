"""The record of built days: what each was built from, and what the checks found."""

from datetime import date
from pathlib import Path

from pydantic import BaseModel, ValidationError

from billing_assets.atomic_files import write_atomically
from billing_assets.build.findings import Finding
from billing_assets.warehouse.interface import Warehouse
from billing_assets.workspace.folder import Workspace


class Ledger(BaseModel):
    models: str = ""
    """The dbt project's digest at the last good run."""
    configuration: str = ""
    """The configuration's digest at the last good run."""
    built: dict[date, dict[str, str]] = {}
    """Each day's fingerprint when its marts were last published."""
    attempted: dict[date, bool] = {}
    """Days that a run began and did not publish, each with whether it read raw for them."""
    unpublished: set[date] = set()
    """Attempted days whose marts may have been written. The next run takes them along, whatever its range."""
    failed: dict[date, str] = {}
    """The inputs with which each day failed. A sensor leaves the day alone until they change."""
    failed_without_days: str = ""
    """The same for a run that had no days."""
    findings: dict[str, list[Finding]] = {}
    """By check."""


def read_ledger(workspace: Workspace, warehouse: Warehouse) -> Ledger:
    """A ledger that is lost or damaged only means that everything is built again."""
    try:
        return Ledger.model_validate_json(_path(workspace, warehouse).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Ledger()


def write_ledger(workspace: Workspace, warehouse: Warehouse, ledger: Ledger) -> None:
    write_atomically(_path(workspace, warehouse), ledger.model_dump_json())


def _path(workspace: Workspace, warehouse: Warehouse) -> Path:
    return workspace.state_dir / "built_days" / f"{warehouse.identity}.json"
