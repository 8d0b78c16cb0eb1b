"""`billing dbt`: dbt's own command line, on a workspace's project and warehouse."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from billing_assets.build.dbt_calls import GATE
from billing_assets.build.execute import record_start, write_sources
from billing_assets.build.ledger import write_ledger
from billing_assets.build.manifest import OWN_FOLDER
from billing_assets.build.plan import Request, make_plan
from billing_assets.build.project import DBT_COMMAND, Project, dbt_environment
from billing_assets.build.staleness import Staleness
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.warehouse import open_warehouse
from billing_assets.warehouse.interface import Warehouse
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.lock import take_turn

_WRITES = {"build", "run", "seed", "snapshot", "retry", "clone", "run-operation"}


def run_dbt_by_hand(workspace: Workspace, arguments: Sequence[str], tell: Callable[[str], object]) -> int:
    """Returns dbt's exit status. No window is given, so it works on all days."""
    project, warehouse = Project.of(workspace), open_warehouse(workspace)
    writes = not _WRITES.isdisjoint(arguments)
    with take_turn(workspace, tell):
        if "deps" in arguments:
            return _install_packages(project, arguments)
        folder = project.install()
        if "serve" not in arguments:
            RawStore(workspace).upgrade(tell)
            stale = Staleness.of(workspace, warehouse)
            with _noted_in_ledger(workspace, warehouse, stale, folder) if writes else nullcontext():
                write_sources(workspace, warehouse, stale)
                status = _dbt(arguments, folder)
            if writes and warehouse.holds_marts_back:
                tell("Dashboards and `billing query` show the marts of the last `billing run`, which publishes them.")
            return status
    return _dbt(arguments, folder)  # a server must not hold up runs


@contextmanager
def _noted_in_ledger(workspace: Workspace, warehouse: Warehouse, stale: Staleness, folder: Path) -> Iterator[None]:
    """dbt is about to see today's inputs. What they put out of date must stay so, even if they are put back."""
    ledger, results = stale.ledger, folder / "target" / "run_results.json"
    unpublished, started = set(ledger.unpublished), time.time()
    record_start(stale, make_plan(stale, Request()))
    write_ledger(workspace, warehouse, ledger)
    yield
    if results.exists() and results.stat().st_mtime > started:
        ran = {each["unique_id"] for each in json.loads(results.read_bytes())["results"] if each["status"] != "skipped"}
        if stale.inputs.manifest.table(GATE).id not in ran:  # so a blocked day has not reached the marts
            ledger.unpublished = unpublished
            write_ledger(workspace, warehouse, ledger)


def _install_packages(project: Project, arguments: Sequence[str]) -> int:
    """Into the workspace's own folder, since its copy in state/ is made anew after each edit."""
    folder, packages = project.install(with_parse=False), Path(OWN_FOLDER, "dbt_packages")
    status = _dbt(arguments, folder)
    if status == 0 and (folder / packages).is_dir():
        shutil.rmtree(project.workspace.root / packages, ignore_errors=True)
        shutil.copytree(folder / packages, project.workspace.root / packages)
    return status


def _dbt(arguments: Sequence[str], folder: Path) -> int:
    return subprocess.run([*DBT_COMMAND, *arguments], cwd=folder, env=dbt_environment(folder)).returncode
