"""billing fetch"""

from typing import Annotated

import typer

from billing_assets.cli.console import progress, say
from billing_assets.cli.options import Home, open_workspace, parse_day


def command(
    context: typer.Context,
    vendor: Annotated[str, typer.Argument(metavar="VENDOR", help="cloudflare, anthropic, github or railway.")],
    first: Annotated[
        str | None, typer.Option("--from", metavar="DAY", help="The first day. Default: the 1st of last month.")
    ] = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="DAY", help="The last day, included. Default: yesterday, in UTC.")
    ] = None,
    reprice: Annotated[
        bool, typer.Option("--reprice", help="Railway: give today's prices also to days that were pulled before.")
    ] = False,
    home: Home = None,
) -> None:
    """Pull from a vendor's API into the raw tables: everything, or nothing."""
    from billing_assets.cli.load_report import print_load_report
    from billing_assets.ingest.pull import Puller

    days = [None if text is None else parse_day(text) for text in (first, last)]
    puller = Puller(open_workspace(context, home), progress)
    print_load_report(puller.pull(vendor.strip().lower(), *days, reprice=reprice))
    say("\n`billing run` builds the days that changed.")
