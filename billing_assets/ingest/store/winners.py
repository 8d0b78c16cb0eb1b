"""Decides which deliveries count, from the summaries of their parts."""

import uuid
from collections.abc import Iterable, Mapping
from datetime import UTC, date
from typing import Any

import pyarrow as pa

from billing_assets.engine import literal
from billing_assets.errors import Refusal
from billing_assets.ingest.raw_table import ALL_ACCOUNTS, DUCKDB_TYPES, RawTable, Replacement
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.folder import slices_file, winners_file
from billing_assets.ingest.store.records import Delivery, State, TableSummary, Winners
from billing_assets.ingest.store.retention import prune, replace_earlier_runs
from billing_assets.ingest.store.slices import WINNING_SLICE_COLUMNS
from billing_assets.ingest.store.table_copies import PART_SLICES, add_copied_slices
from billing_assets.ingest.vendors import layouts, raw_tables

_ROLES = {"focus_cost_raw": "focus", "alibaba_monthly_raw": "check"}
# A plan's row is priced from the other days of its part, so the same row in a new part may cost something else.
READ_ACROSS_DAYS = {"railway_usage_raw"}

_TEXT, _NUMBER, _FLAG, _DAY, _TIME = pa.string(), pa.int64(), pa.bool_(), pa.date32(), pa.timestamp("us")
_DELIVERIES = {
    **dict.fromkeys(("delivery", "sequence", "standing"), _NUMBER),
    **dict.fromkeys(("delivery_id", "raw_table", "role", "variant", "covered_vendor", "covered_account"), _TEXT),
    **dict.fromkeys(("competes", "restates_days", "batch_spans_accounts", "may_stay_source"), _FLAG),
    **dict.fromkeys(("first_day", "last_day"), _DAY),
    **dict.fromkeys(("exported_at", "loaded_at"), _TIME),
}
_MEMBERS = {"delivery": _NUMBER, "part_id": _TEXT, "revision": _TEXT, "source_file": _TEXT}
_LANES = {"delivery": _NUMBER, "lane": _TEXT, "is_own_lane": _FLAG}


def decide(change: Change, *, refuse_ties_of: int | None = None) -> None:
    """Bring the catalog's winners and states up to date with its deliveries, and prune."""
    catalog = change.catalog
    replace_earlier_runs(change)
    deliveries = catalog.kept()
    if not any(delivery.rows for delivery in deliveries) and not any(each.parts for each in catalog.copies.values()):
        prune(change, {})
        catalog.winners = Winners()
        return
    _describe(change, deliveries)
    change.run_sql("rank_deliveries")
    for tied, day in change.run_sql("ties", sequence=refuse_ties_of).fetchall():
        raise _tie([deliveries[index] for index in tied], day)

    # The latest export holds back the earlier ones, even where it loses itself.
    places = "select delivery, min(if(is_latest_export, 1, place)) from ranked group by delivery"
    prune(change, {deliveries[index].id: place for index, place in change.engine.execute(places).fetchall()})
    kept = [delivery.id for delivery in catalog.kept() if delivery.table not in READ_ACROSS_DAYS]
    change.engine.execute("update deliveries set may_stay_source = delivery_id in (select unnest(?::text[]))", [kept])

    change.run_sql("choose_slices")
    add_copied_slices(change, {name: _role(table) for name, table in raw_tables().items()})
    current = {deliveries[index].id for (index,) in _rows(change, "select distinct delivery from winners")}
    for delivery in catalog.kept():
        if delivery.competes:
            change.set_state(delivery, State.CURRENT if delivery.id in current else State.SUPERSEDED)
    catalog.winners = _record(change)


def _describe(change: Change, deliveries: list[Delivery]) -> None:
    """Give the engine the tables that the queries read. A delivery goes by its index there."""
    change.engine.execute(f"set variable all_accounts = {literal(ALL_ACCOUNTS)}")
    tables, stored = raw_tables(), change.catalog.parts
    numbered = [(index, delivery, tables[delivery.table]) for index, delivery in enumerate(deliveries)]
    members = [
        {
            "delivery": index,
            "part_id": member.part,
            "revision": stored[member.part].revision,
            "source_file": member.label,
        }
        for index, delivery, _ in numbered
        for member in delivery.members
    ]
    _create(change, "deliveries", _DELIVERIES, (_delivery_row(*entry) for entry in numbered))
    _create(change, "lanes", _LANES, (lane for entry in numbered for lane in _lanes(*entry)))
    _create(change, "members", _MEMBERS, members)

    parts = {member.part for delivery in deliveries for member in delivery.members}
    change.engine.from_arrow(PART_SLICES.empty_table()).create("part_slices")
    if parts:
        change.engine.execute(
            "insert into part_slices by name from read_parquet(?, hive_partitioning = false)",
            [[str(change.folder.find(slices_file(part))) for part in sorted(parts)]],
        )
    columns = ", ".join(f"{name} {DUCKDB_TYPES[kind]}" for name, kind in WINNING_SLICE_COLUMNS.items())
    change.engine.execute(f"create temp table previous_slices ({columns})")
    if previous := change.catalog.winners.file:
        change.engine.execute(
            "insert into previous_slices by name from read_parquet(?, hive_partitioning = false)",
            [str(change.folder.root / winners_file(previous))],
        )


def _delivery_row(index: int, delivery: Delivery, table: RawTable) -> dict[str, object]:
    restates_days = table.replacement is Replacement.SPAN
    last_day = (delivery.last_day or date.min).toordinal()
    first, second = (last_day, delivery.sequence) if restates_days else (delivery.sequence, last_day)
    wins_ties = any(layout.wins_ties for layout in layouts() if layout.name == delivery.layout)
    return {
        "delivery": index,
        "delivery_id": delivery.id,
        "raw_table": table.name,
        "role": _role(table),
        "variant": delivery.variant or (table.variants and table.variants.default),
        "sequence": delivery.sequence,
        "standing": first << 32 | second << 1 | wins_ties,
        "competes": delivery.competes,
        "restates_days": restates_days,
        "batch_spans_accounts": table.batch_spans_accounts,
        "first_day": delivery.first_day,
        "last_day": delivery.last_day,
        "exported_at": delivery.exported_at if restates_days else None,
        "loaded_at": delivery.loaded_at,
        "covered_vendor": delivery.covers.vendor if delivery.covers and restates_days else None,
        "covered_account": delivery.covers and delivery.covers.account_id,
    }


def _role(table: RawTable) -> str:
    return _ROLES.get(table.name, "native" if table.vendor else "other")


def _lanes(index: int, delivery: Delivery, table: RawTable) -> list[dict[str, object]]:
    if not (table.variants and table.variants.win_separately):
        return [{"delivery": index, "lane": "", "is_own_lane": True}]
    own = delivery.variant or table.variants.default
    lanes = [delivery.variant] if delivery.variant else table.variants.names
    return [{"delivery": index, "lane": lane, "is_own_lane": lane == own} for lane in lanes]


def _create(change: Change, name: str, schema: Mapping[str, Any], rows: Iterable[Mapping[str, object]]) -> None:
    change.engine.from_arrow(pa.Table.from_pylist(list(rows), pa.schema(schema))).create(name)


def _tie(tied: list[Delivery], day: date) -> Refusal:
    return Refusal(
        f"{' and '.join(delivery.name for delivery in tied)} differ on {day} for the same account,"
        " and nothing tells which is newer.\n"
        "Load them one at a time, the newest last. If they are parts of one export, put them in one folder"
        " and name them as such: bill-1.csv, bill-2.csv."
    )


def _record(change: Change) -> Winners:
    name = f"{uuid.uuid4().hex}.parquet"
    change.engine.execute(
        f"copy (select {', '.join(WINNING_SLICE_COLUMNS)} from winning_slices order by raw_table, usage_date)"
        f" to {literal(change.folder.incoming / winners_file(name))} (format parquet)"
    )
    tables = change.run_sql("table_summaries").fetchall()
    vendor_days = (
        "select vendor, list_sort(list(distinct usage_date)) from winning_slices where role <> 'check'"
        " group by vendor order by vendor"
    )
    return Winners(
        file=name,
        parts={table: parts for table, parts, *_ in tables},
        day_digests=dict(change.run_sql("day_digests").fetchall()),
        vendor_days=dict(_rows(change, vendor_days)),
        tables={
            table: TableSummary(rows, last_day, loaded_at.replace(tzinfo=UTC), digest)
            for table, _, rows, last_day, loaded_at, digest in tables
        },
    )


def _rows(change: Change, query: str) -> list[Any]:
    return change.engine.execute(query).fetchall()
