"""Assembles the commands, and turns refusals into messages."""

import importlib
import pkgutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from billing_assets.cli import commands
from billing_assets.cli.console import progress, use_utf8
from billing_assets.errors import Refusal

REFUSED = 2

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def choose_workspace(
    context: typer.Context, home: Annotated[Path | None, typer.Option(help="The workspace.", metavar="DIR")] = None
) -> None:
    """Cloud and SaaS bills in one attributed, reconciled cost table."""
    context.obj = home


for found in pkgutil.iter_modules(commands.__path__):
    module = importlib.import_module(f"{commands.__name__}.{found.name}")
    app.command(found.name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(module.command)


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:  # this process is the command
        use_utf8()
    try:
        app(arguments, prog_name="billing")
    except Refusal as refusal:
        progress(str(refusal))
        sys.exit(REFUSED)
    except OSError as error:
        progress(f"{error}\nCheck the path, its permissions and the free space, then try again.")
        sys.exit(REFUSED)
