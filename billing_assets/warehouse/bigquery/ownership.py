"""One workspace fills a project. A second one, with other deliveries, would replace every number in it."""

import uuid
from collections.abc import Collection

from google.cloud import bigquery

from billing_assets.atomic_files import write_atomically
from billing_assets.errors import Refusal
from billing_assets.warehouse.bigquery.session import Session
from billing_assets.warehouse.bigquery.target import LABELS
from billing_assets.warehouse.interface import RAW
from billing_assets.workspace.folder import Workspace

_MARKER = "filled_by"  # an empty table, whose label names the workspace
_OWNER = "workspace"


def is_claimed(session: Session, workspace: Workspace) -> bool:
    """Refuses a project that another workspace has claimed."""
    marker = session.find_raw_table(_MARKER)
    if marker is not None and marker.labels.get(_OWNER) != _store_id(workspace):
        project = session.target.project
        raise Refusal(
            f"BigQuery project {project} is filled by another workspace, whose numbers this one would replace.\n"
            f"Use a project of your own, or restore that workspace's state/raw here. To replace them all the same:"
            f" bq rm --table {project}:{RAW}.{_MARKER}"
        )
    return marker is not None


def require_own_raw_tables(session: Session, names: Collection[str]) -> None:
    for table in session.client.list_tables(f"{session.target.project}.{RAW}"):
        if table.table_id in names and not LABELS.items() <= session.client.get_table(table).labels.items():
            raise Refusal(
                f"{session.raw_table_id(table.table_id)} was not made by billing, which would delete its rows.\n"
                "Move it to another dataset, and name it under [sources] in billing.toml."
            )


def claim(session: Session, workspace: Workspace) -> None:
    marker = bigquery.Table(session.raw_table_id(_MARKER), [bigquery.SchemaField(_OWNER, "STRING")])
    marker.description = "Its label names the one workspace that fills this project."
    marker.labels = LABELS | {_OWNER: _store_id(workspace)}
    session.client.create_table(marker)


def _store_id(workspace: Workspace) -> str:
    """It is kept with the deliveries, so that a backup of them is the same workspace."""
    path = workspace.raw_dir / "id"
    if not path.exists():
        write_atomically(path, uuid.uuid4().hex)
    return path.read_text(encoding="utf-8").strip()
