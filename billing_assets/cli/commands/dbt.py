"""billing dbt"""

from typing import Annotated

import typer

from billing_assets.cli.console import progress
from billing_assets.cli.options import Home, open_workspace

# What we do not know is dbt's, --help too.
CONTEXT_SETTINGS = {"ignore_unknown_options": True, "help_option_names": []}


def command(
    context: typer.Context,
    arguments: Annotated[list[str] | None, typer.Argument(metavar="ARGS...")] = None,
    home: Home = None,
) -> None:
    """Run dbt itself on this workspace's project and warehouse: build, test, ls, docs generate and the rest."""
    from billing_assets.build.by_hand import run_dbt_by_hand

    raise typer.Exit(run_dbt_by_hand(open_workspace(context, home), arguments or ["--help"], progress))
