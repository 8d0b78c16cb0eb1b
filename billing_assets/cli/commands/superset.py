"""billing superset"""

from pathlib import Path
from typing import Annotated

import typer

from billing_assets.cli.console import progress, say
from billing_assets.cli.options import Home, open_workspace
from billing_assets.cli.ports import HOST, require_free_port
from billing_assets.errors import Refusal


def command(
    context: typer.Context,
    url: Annotated[
        str | None,
        typer.Option(
            "--url", metavar="URL", help="Import into this Superset, as $SUPERSET_USERNAME with $SUPERSET_PASSWORD."
        ),
    ] = None,
    connection: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --url: use this connection of Superset's, not a new one.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a zip to import by hand.")] = None,
    serve: Annotated[
        Path | None, typer.Option(metavar="VENV", help="Run the Superset installed there, on this machine.")
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="With --serve: the port to listen on.")] = 8088,
    home: Home = None,
) -> None:
    """Put the cost dashboard into Superset."""
    from billing_assets.answers.dashboard import packing

    workspace = open_workspace(context, home)
    if [url, out, serve].count(None) != 2 or (connection and not url):
        raise Refusal("Give one of: --url URL [--connection NAME], --out FILE, --serve VENV [--port PORT].")
    if url is not None:
        from billing_assets.answers.dashboard.upload import upload

        say(f"Imported the dashboard: {upload(workspace, url, connection)}")
    elif out:
        if out.suffix.lower() != ".zip":
            raise Refusal(f'--out is "{out}". Give a file name that ends in .zip.')
        out.expanduser().write_bytes(packing.as_zip(packing.with_new_connection(workspace), "Dashboard"))
        say(f"Wrote {out}. In Superset, choose Dashboards > Import dashboards.")
    elif serve:
        from billing_assets.answers.dashboard import serving

        require_free_port(port)
        python = serving.find_python(serve)
        password_file = serving.prepare(workspace) / "password"
        progress(f"Starting Superset at http://{HOST}:{port}{packing.DASHBOARD_PATH}. Ctrl-C stops it.")
        progress(f"Sign in as viewer, with the password in {password_file}")
        serving.serve(workspace, python, f"{HOST}:{port}")
