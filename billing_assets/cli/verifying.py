"""A trial of the real service: the demo on both engines, table by table."""

import os
import re
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import tomli_w

from billing_assets.build.project import Project
from billing_assets.cli.console import say
from billing_assets.cli.running import BLOCKED, DONE, run_and_report
from billing_assets.demo.install import install_demo
from billing_assets.demo.story import EXPORTS
from billing_assets.errors import Refusal
from billing_assets.warehouse.bigquery import BigQueryWarehouse
from billing_assets.warehouse.bigquery.comparison import DIFFERS_BY_ENGINE, difference
from billing_assets.warehouse.bigquery.datasets import authorize_views, create_missing, missing_datasets
from billing_assets.warehouse.bigquery.target import DATASETS, PROJECT_VARIABLE
from billing_assets.warehouse.interface import NORM, Warehouse
from billing_assets.warehouse.local import DuckDBWarehouse
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.settings.warehouse import PROJECT_ID


def verify(project: str, location: str) -> int:
    """Returns the exit status."""
    if not re.fullmatch(PROJECT_ID, project):
        raise Refusal(f'"{project}" is not a project id.\nGive one such as acme-billing-dev.')
    if (other := os.environ.get(PROJECT_VARIABLE) or project) != project:
        raise Refusal(f"{PROJECT_VARIABLE} is {other}, which would win over {project}.\nUnset it.")
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        install_demo(root, yesterday)
        remote = _choose_engine(root, type="bigquery", project=project, location=location)
        bigquery = BigQueryWarehouse(remote)
        with _trial_datasets(bigquery):
            say(f"Building the demo's made-up bills in {project}, then its last week again, then on DuckDB.\n")
            if run_and_report(remote, [root / EXPORTS]) or run_and_report(
                remote, period=(yesterday - timedelta(days=6), yesterday)
            ):
                return BLOCKED
            local = _choose_engine(root, type="duckdb")
            return run_and_report(local) or _compare(DuckDBWarehouse(local), bigquery)


def _choose_engine(root: Path, **warehouse: str) -> Workspace:
    path = Workspace(root).settings_file
    settings = tomllib.loads(path.read_text(encoding="utf-8")) | {"warehouse": warehouse}
    path.write_text(tomli_w.dumps(settings), encoding="utf-8")
    return Workspace(root)


@contextmanager
def _trial_datasets(bigquery: BigQueryWarehouse) -> Iterator[None]:
    project = bigquery.target.project
    with bigquery.session() as session:
        if present := sorted(set(DATASETS) - set(missing_datasets(session))):
            raise Refusal(
                f"BigQuery project {project} already has {', '.join(present)}, and a trial deletes its datasets.\n"
                "Name a project without them."
            )
        created = create_missing(session)
    try:
        with bigquery.session() as session:
            authorize_views(session)
        yield
    finally:
        with bigquery.session() as session:
            for name in created:
                session.client.delete_dataset(f"{project}.{name}", delete_contents=True, not_found_ok=True)
        say(f"Deleted the trial's datasets from {project}.")


def _compare(duckdb: DuckDBWarehouse, bigquery: Warehouse) -> int:
    """The attributed fact holds every column of billing_norm's line items."""
    nodes = Project.of(duckdb.workspace).manifest.tables
    tables = [node.table for node in nodes if node.dataset != NORM and not node.meta.get(DIFFERS_BY_ENGINE)]
    differing = 0
    say()
    for table in tables:
        found = difference(*(warehouse.query(f"select * from {table}") for warehouse in (duckdb, bigquery)))
        say(f"differs {table}\n{found}" if found else f"same    {table}")
        differing += bool(found)
    say(f"\n{len(tables) - differing} of {len(tables)} tables are the same on both engines.")
    return BLOCKED if differing else DONE
