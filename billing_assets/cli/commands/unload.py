"""billing unload"""

from typing import Annotated

import typer

from billing_assets.cli.console import progress, say
from billing_assets.cli.options import Home, open_workspace


def command(
    context: typer.Context,
    delivery: Annotated[str, typer.Argument(help="Its id in `billing status --deliveries`, or one of its files.")],
    home: Home = None,
) -> None:
    """Take a wrong delivery back. The one before it counts again."""
    from billing_assets.cli.load_report import counted, describe
    from billing_assets.ingest.store.raw_store import RawStore
    from billing_assets.ingest.store.report import span
    from billing_assets.ingest.tables.expired_rows import expired_rows, unload_expired

    workspace = open_workspace(context, home)
    if any(delivery in names for names in expired_rows(workspace)):
        rows = unload_expired(workspace, delivery, progress)
        say(f"{delivery}: unloaded {counted(rows, 'expired row')}\n\n`billing run` builds the days that changed.")
        return
    report = RawStore(workspace).unload(delivery, progress)
    say(f"{report.delivery.name}: unloaded\n  {describe(report.delivery)}")
    for restored in report.restored:
        say(f"{restored.name}: counts again\n  {describe(restored)}")
    if days := report.emptied_days:
        say(f"No other delivery fills its place on {counted(len(days), 'day')}: {span(days[0], days[-1])}.")
        if report.pruned:
            latest = max(report.pruned, key=lambda pruned: pruned.sequence)
            say(f"Earlier ones were pruned, the last being {latest.name}. Load it again to have it count.")
    say("\n`billing run` builds the days that changed.")
