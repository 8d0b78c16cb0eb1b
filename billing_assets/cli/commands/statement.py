"""billing statement"""

from calendar import monthrange
from decimal import Decimal
from typing import Annotated, Literal

import typer

from billing_assets.cli.console import Amount, money, print_csv, print_table, progress, say
from billing_assets.cli.options import Home, open_workspace, parse_month

_AMOUNTS = ("direct_usd", "shared_usd", "total_usd")


def command(
    context: typer.Context,
    month: Annotated[str, typer.Option(metavar="YYYY-MM", help="The usage month.")],
    by: Annotated[Literal["app", "org_unit"], typer.Option(help="Who is charged.")] = "app",
    output: Annotated[Literal["table", "csv"], typer.Option("--format", help="How to print it.")] = "table",
    home: Home = None,
) -> None:
    """Charge a month's cost back to apps or org units, direct and shared."""
    from billing_assets.answers.analyses import Period
    from billing_assets.answers.staleness import open_built
    from billing_assets.answers.statement import read_statement

    first = parse_month(month)
    period = Period(first, first.replace(day=monthrange(first.year, first.month)[1]))
    warehouse = open_built(open_workspace(context, home), period, warn=progress)
    statement = read_statement(warehouse, first, by)
    name, in_progress = f"{first:%Y-%m}", bool(statement.unfinished_vendors)
    rows = [(line.name, [getattr(line, amount) for amount in _AMOUNTS]) for line in statement.lines]

    if output == "csv":
        status = "in_progress" if in_progress else "complete"
        print_csv(
            ["month", by, *_AMOUNTS, "month_status"],
            ([name, payer, *(Amount(f"{usd:f}") for usd in amounts), status] for payer, amounts in rows),
        )
    elif rows:
        totals = [sum(column, Decimal(0)) for column in zip(*(amounts for _, amounts in rows), strict=True)]
        print_table(
            [by.replace("_", " ").capitalize(), "Direct", "Shared", "Total"],
            ([payer, *map(money, amounts)] for payer, amounts in [*rows, ("Total", totals)]),
            title=f"Statement for {name}, in USD" + " (in progress)" * in_progress,
        )

    note = progress if output == "csv" else say
    if not rows:
        note(f"There is no data for {name}.")
    elif in_progress:
        through = ", ".join(f"{vendor} {day or 'no day yet'}" for vendor, day in statement.unfinished_vendors.items())
        note(f"\n{name} is in progress, so these amounts will change. Data runs through: {through}.")
        if stalled := [vendor for vendor, day in statement.unfinished_vendors.items() if day and day < first]:
            note(f"If you no longer use {' or '.join(stalled)}, give it 0 in schedule.freshness_days_by_vendor.")
