"""billing query"""

import json
import math
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Annotated, Literal

import typer

from billing_assets.cli.console import iso_text, plain_decimal, print_csv, print_table, say
from billing_assets.cli.options import Home, open_workspace
from billing_assets.printable import CONTROL_CHARACTER

MOST_TABLE_ROWS = 1000


def command(
    context: typer.Context,
    sql: Annotated[str, typer.Argument(help="One SELECT statement.", metavar="SQL")],
    output: Annotated[Literal["table", "csv", "json"], typer.Option("--format", help="How to print it.")] = "table",
    home: Home = None,
) -> None:
    """Run a read-only query on the warehouse."""
    from billing_assets.warehouse import open_warehouse

    with open_warehouse(open_workspace(context, home)).streaming(sql) as (columns, rows):
        {"table": _print_first_rows, "csv": print_csv, "json": _print_json}[output](columns, rows)


def _print_first_rows(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    first = list(islice(rows, MOST_TABLE_ROWS + 1))
    print_table(columns, first[:MOST_TABLE_ROWS])
    if len(first) > MOST_TABLE_ROWS:
        say(f"These are the first {MOST_TABLE_ROWS:,} rows. --format csv or json prints them all.")


def _print_json(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    names = _distinct(columns)
    sys.stdout.write("[")
    for number, row in enumerate(rows):
        sys.stdout.write(",\n " * bool(number) + _json(dict(zip(names, row, strict=True))))
    sys.stdout.write("]\n")


def _distinct(columns: Sequence[str]) -> list[str]:
    """An object would lose all but one of the columns that share a name."""
    names: list[str] = []
    for column in columns:
        name, number = column, 1
        while name in names:
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return names


def _json(value: object) -> str:
    """Like json.dumps, but a decimal is a number with all its digits."""
    match value:
        case dict():
            return "{" + ", ".join(f"{_json(str(key))}: {_json(item)}" for key, item in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(_json, value)) + "]"
        case Decimal():
            return plain_decimal(value)
        case date():
            return json.dumps(iso_text(value))
        case float() if not math.isfinite(value):
            return "null"
        case _:
            text = json.dumps(value, default=str, ensure_ascii=False)
            return CONTROL_CHARACTER.sub(lambda found: f"\\u{ord(found[0]):04x}", text)  # dumps leaves 7F to 9F
