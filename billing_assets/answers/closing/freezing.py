"""Closing and reopening. The caller holds the workspace's lock, and calls `update_marts` afterwards."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, date, datetime
from importlib.metadata import version

import pyarrow as pa

from billing_assets.answers.closing import sql_of
from billing_assets.answers.closing.origins import origins_of
from billing_assets.answers.closing.readiness import reasons_to_wait
from billing_assets.answers.statement import Row, basis_and_currency, built_lines, require_closes_built
from billing_assets.build.dbt_results import run_dbt_quietly
from billing_assets.build.execute import Outcome, build
from billing_assets.build.inputs import CLOSE
from billing_assets.build.ledger import Ledger, write_ledger
from billing_assets.build.plan import Request
from billing_assets.build.staleness import Staleness
from billing_assets.closes.record import KEY_LENGTH, Close, Part, last_day, next_month, stored_name
from billing_assets.closes.store import CloseStore
from billing_assets.errors import Refusal
from billing_assets.warehouse.interface import MARTS, Warehouse


def close_month(warehouse: Warehouse, month: date, by: str, forced_reason: str | None = None) -> Close:
    """Freezes the statement and the journal as the marts have them."""
    workspace, now = warehouse.workspace, datetime.now(UTC)
    stale = Staleness.of(workspace, warehouse)
    _require_turn(month, stale.inputs.closes)
    if stale.outdated_nodes:
        raise Refusal(
            f"{month:%Y-%m} cannot be closed: its tables are out of date, or not built yet.\n`billing run` builds them."
        )
    require_closes_built(warehouse)
    lines = built_lines(warehouse, month)
    reasons = reasons_to_wait(warehouse, stale, month, now.date())
    if not lines and not stale.inputs.closes:
        reasons.append("The month has no cost, and the months after it would have to be closed in order.")
    if reasons and not forced_reason:
        listed = "".join(f"- {reason}\n" for reason in reasons)
        raise Refusal(f"{month:%Y-%m} cannot be closed yet:\n{listed}To close it anyway, add --force REASON.")

    dimensions, (basis, currency) = stale.inputs.dimensions, basis_and_currency(warehouse, lines)
    journal = warehouse.query(f"select * from {MARTS}.mart_journal where statement_month = @month", {"month": month})
    charges = warehouse.query_table(charges_sql(dimensions), {"first": month, "last": last_day(month)})
    tables = {
        Part.STATEMENT: as_table(Part.STATEMENT, lines, dimensions),
        Part.JOURNAL: as_table(Part.JOURNAL, journal.records(), dimensions),
        Part.CHARGES: _as_stored(Part.CHARGES, charges, dimensions),
    }
    _require_agreement(tables[Part.CHARGES], lines, stale.ledger, month)
    close = Close(
        month=month,
        closed_at=now,
        closed_by=by,
        release=version("billing-assets"),
        forced_reason=forced_reason,
        overruled=tuple(reasons),
        cost_basis=basis,
        currency=currency,
        dimensions=dimensions,
    )
    close = CloseStore(workspace).add(close, tables, origins_of(warehouse, stale, month))
    _note_as_compared(warehouse, close, had_rows=stale.known_days)
    return close


def reopen_month(warehouse: Warehouse, month: date, by: str) -> Close:
    closes = Staleness.of(warehouse.workspace, warehouse).inputs.closes
    if month not in (close.month for close in closes):
        raise Refusal(f"{month:%Y-%m} is not closed.\n`billing status` lists the months that are.")
    if month != closes[-1].month:
        raise Refusal(
            f"{month:%Y-%m} is not the newest closed month, and later statements build on it.\n"
            f"Reopen {closes[-1].month:%Y-%m} first."
        )
    CloseStore(warehouse.workspace).reopen(closes[-1], datetime.now(UTC), by)
    return closes[-1]


def update_marts(warehouse: Warehouse) -> Outcome:
    """Shows a close or a reopening at once. It leaves alone the days that are out of date for other reasons.

    That is a few small tables, which take dbt less time than it takes to start Dagster.
    """
    days = frozenset(day for day, why in Staleness.of(warehouse.workspace, warehouse).days.items() if why == [CLOSE])
    return build(warehouse.workspace, warehouse, Request(days), run_dbt_quietly, on_plan=lambda _: None)


def as_table(part: Part, rows: Sequence[Row], dimensions: Sequence[str]) -> pa.Table:
    schema = part.schema(dimensions)
    columns = [[row[name] for row in rows] for name in _names_as_read(part, dimensions)]
    return pa.table(columns, schema=schema).sort_by([(name, "ascending") for name in schema.names])


def charges_sql(dimensions: Sequence[str]) -> str:
    """After a table's name, both warehouses take a keyword for a column."""
    payer = ", ".join(f"charges.{name}" for name in ["env", "app", "org_unit_id", *dimensions])
    return sql_of("charges").format(payer=payer, key_length=KEY_LENGTH)


def _as_stored(part: Part, table: pa.Table, dimensions: Sequence[str]) -> pa.Table:
    schema = part.schema(dimensions)
    return table.select(_names_as_read(part, dimensions)).rename_columns(schema.names).cast(schema)


def _names_as_read(part: Part, dimensions: Sequence[str]) -> list[str]:
    read_as = {stored_name(name): name for name in dimensions}
    return [read_as.get(name, name) for name in part.schema(dimensions).names]


def _require_turn(month: date, closes: Sequence[Close]) -> None:
    for close in closes:
        if close.month == month:
            raise Refusal(f"{month:%Y-%m} was {close.describe()}.\nTo close it again, use `billing reopen` first.")
    if closes and month != (due := next_month(closes[-1].month)):
        raise Refusal(f"{month:%Y-%m} cannot be closed: months close in order.\nThe next to close is {due:%Y-%m}.")


def _require_agreement(charges: pa.Table, lines: Sequence[Row], ledger: Ledger, month: date) -> None:
    """A run may have stopped halfway, or someone may have changed a table. Neither must be frozen."""
    own = [line for line in lines if line["usage_month"] == month]
    built = sum(cost for day, cost in ledger.cost_usd.items() if day.replace(day=1) == month)
    sums = charges.group_by("vendor").aggregate([("cost_usd", "sum"), ("cost_amortized_usd", "sum")]).to_pylist()
    if built != sum(line["net_usd"] for line in own) or any(
        _by_vendor(sums, f"{charged}_sum") != _by_vendor(own, stated)
        for charged, stated in (("cost_usd", "net_usd"), ("cost_amortized_usd", "amortized_usd"))
    ):
        raise Refusal(
            f"{month:%Y-%m} cannot be closed: its tables are not as the last good run built them.\n"
            "`billing run` builds them again."
        )


def _by_vendor(rows: Sequence[Row], amount: str) -> Mapping[str, object]:
    totals = Counter[str]()
    for row in rows:
        totals[row["vendor"]] += row[amount]
    return totals


def _note_as_compared(warehouse: Warehouse, close: Close, had_rows: Collection[date]) -> None:
    """Nothing differs from a close that was just made, so the day that stands for it need not be built again."""
    stale = Staleness.of(warehouse.workspace, warehouse)
    day, built = max(stale.inputs.close_days), stale.ledger.built
    if day in built:
        built[day][CLOSE] = close.id
    elif day not in had_rows:
        built[day] = stale.inputs.fingerprints[day]
    write_ledger(warehouse.workspace, warehouse, stale.ledger)
