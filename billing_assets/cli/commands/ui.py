"""billing ui"""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated

import typer

from billing_assets.cli.console import progress
from billing_assets.cli.options import Home, open_workspace
from billing_assets.cli.ports import HOST, require_free_port
from billing_assets.errors import Refusal


def command(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 3000,
    home: Home = None,
) -> None:
    """Serve Dagster's UI on this machine, and run the schedules, sensors and alerts until stopped."""
    workspace = open_workspace(context, home)
    require_free_port(port)

    from billing_assets.defs.instance import instance_home  # Dagster is slow to import
    from billing_assets.defs.service import serve

    with _only_service(instance_home(workspace) / "ui.lock"):
        progress(f"Starting the UI at http://{HOST}:{port}. Ctrl-C stops it.")
        status = serve(workspace, HOST, port, progress)
    raise typer.Exit(status)


def _only_service(path: Path) -> AbstractContextManager[object]:
    """Two daemons would start every run twice."""
    from filelock import FileLock, Timeout

    try:
        return FileLock(path).acquire(blocking=False)
    except Timeout:
        raise Refusal("`billing ui` is already running for this workspace.\nUse that one, or stop it first.") from None
