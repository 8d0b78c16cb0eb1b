"""Read-only queries that neither break a run nor show its half-done marts."""

import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import duckdb

from billing_assets import engine
from billing_assets.errors import Refusal
from billing_assets.warehouse.interface import MARTS
from billing_assets.warehouse.local.publication import Publication
from billing_assets.workspace.folder import Workspace

_Answer = TypeVar("_Answer")
_EXPLAIN = re.compile(r"^\s*explain\s+(analy[sz]e\s+|\([\w\s,]*\))?", re.IGNORECASE)
_LISTS_TABLES = re.compile(r"information_schema|duckdb_(tables|views|columns|schemas)|^\s*show\b", re.IGNORECASE)


@contextmanager
def reading(
    workspace: Workspace,
    warehouse_file: Path,
    publication: Publication,
    sql: str,
    parameters: Mapping[str, object],
    ask: Callable[[duckdb.DuckDBPyConnection, str, object], _Answer],
) -> Iterator[_Answer]:
    """The marts come from their publication. The warehouse file is opened only for other tables."""
    for name in parameters:
        sql = re.sub(rf"@{name}\b", f"${name}", sql)
    values = dict(parameters) or None
    with (
        tempfile.TemporaryDirectory(prefix="billing-") as spill,
        engine.connect(read_only=False, temp_directory=spill) as connection,
    ):
        try:
            _require_one_read(connection, sql)
            connection.execute(f"create schema {MARTS}")
            if _LISTS_TABLES.search(sql):
                _attach(connection, workspace, warehouse_file)
                answer = ask(connection, sql, values)
            else:
                for mart, create_view in publication.views().items():
                    if mart.replace('"', '""').lower() in sql.lower():
                        connection.execute(create_view)
                try:
                    answer = ask(connection, sql, values)
                except (duckdb.CatalogException, duckdb.BinderException):
                    _attach(connection, workspace, warehouse_file)
                    answer = ask(connection, sql, values)
            yield answer
        except duckdb.Error as error:
            advice = "" if publication.exists() else "\nNothing is built yet: `billing run` makes the tables."
            raise Refusal(f"The query failed. {error}{advice}") from None


def _require_one_read(connection: duckdb.DuckDBPyConnection, sql: str) -> None:
    # EXPLAIN ANALYZE runs the statement that it explains, so that is the one to judge.
    statements = connection.extract_statements(_EXPLAIN.sub("", sql))
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise Refusal("A query is read-only: give one SELECT statement.")


def _attach(connection: duckdb.DuckDBPyConnection, workspace: Workspace, file: Path) -> None:
    from billing_assets.workspace.lock import take_turn

    if not file.exists():
        return
    # Held only while opening. A run that starts later leaves this file to us.
    with take_turn(workspace, on_wait=lambda text: print(text, file=sys.stderr)):
        connection.execute(f"attach {engine.literal(file)} as billing (read_only)")
    found = connection.execute("select schema_name from duckdb_schemas() where database_name = 'billing'").fetchall()
    schemas = [f"memory.{MARTS}", *(f"billing.{engine.identifier(name)}" for (name,) in sorted(found))]
    connection.execute(f"set search_path = {engine.literal(','.join(schemas))}")
    connection.execute(f"set file_search_path = {engine.literal(workspace.state_dir)}")
