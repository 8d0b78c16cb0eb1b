"""Ranks deliveries and copies of tables against each other, from the summaries of their parts."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa

from billing_assets.engine import literal
from billing_assets.ingest.api.days import add_months
from billing_assets.ingest.raw_table import ALL_ACCOUNTS, DUCKDB_TYPES, RawTable
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.folder import slices_file, winners_file
from billing_assets.ingest.store.reach import Reach
from billing_assets.ingest.store.records import Delivery, Piece, State, TableCopy, digest
from billing_assets.ingest.store.slices import WINNING_SLICE_COLUMNS
from billing_assets.ingest.store.table_copies import PART_SLICES
from billing_assets.ingest.vendors import layouts, raw_tables

_TEXT, _NUMBER, _FLAG, _DAY, _TIME = pa.string(), pa.int64(), pa.bool_(), pa.date32(), pa.timestamp("us")
_DELIVERIES = {
    **dict.fromkeys(("source", "sequence", "precedence", "successor"), _NUMBER),
    **dict.fromkeys(("standing", "batch_standing"), pa.list_(_NUMBER)),
    **dict.fromkeys(("delivery_id", "raw_table", "variant", "edited_file"), _TEXT),
    **dict.fromkeys(("covered_vendor", "covered_account", "covered_branch"), _TEXT),
    **dict.fromkeys(("competes", "is_involved", "is_new", "was_current", "is_extract", "repeats_accounts"), _FLAG),
    **dict.fromkeys(("first_day", "last_day"), _DAY),
    **dict.fromkeys(("exported_at", "loaded_at"), _TIME),
}
_MEMBERS = {"source": _NUMBER, **dict.fromkeys(("part_id", "revision", "source_file"), _TEXT)}
_PIECES = {**dict.fromkeys(("part_id", "raw_table", "delivery_id", "usual_variant"), _TEXT), "precedence": _NUMBER}
_KINDS = {
    **dict.fromkeys(("raw_table", "default_variant", "reprices_period"), _TEXT),
    **dict.fromkeys(("has_lanes", "only_checks", "only_appends", "takes_snapshots"), _FLAG),
    **dict.fromkeys(("is_typed", "priced_across_days"), _FLAG),
    "variants": pa.list_(_TEXT),
    "detail": _NUMBER,
}
_DETAILS = {"raw_table": _TEXT, "variant": _TEXT, "detail": _NUMBER}
_AFTER_EVERY_TABLE = 2**31


class Ranking:
    """Fills the engine's tables. There a delivery goes by its number in `ids`."""

    def __init__(self, change: Change, reach: Reach) -> None:
        self.change, self.reach = change, reach
        self.ids = [delivery.id for delivery in change.catalog.kept()]
        self._were_current = {delivery.id for delivery in change.catalog.kept() if delivery.state is State.CURRENT}
        change.engine.execute(f"set variable all_accounts = {literal(ALL_ACCOUNTS)}")
        self._describe_vendors()
        self._read_slices()

    def delivery(self, source: int) -> Delivery | None:
        """None for a table."""
        return self.change.catalog.deliveries[self.ids[source]] if source >= 0 else None

    def describe(self, successors: Mapping[str, str]) -> None:
        """Take the deliveries as the catalog has them now. `successors` has the run that replaces each, by id."""
        catalog, numbers = self.change.catalog, {id_: number for number, id_ in enumerate(self.ids)}
        deliveries = [catalog.deliveries[id_] for id_ in self.ids]
        rows = (
            self._delivery_row(each)
            | {"source": numbers[each.id], "successor": numbers.get(successors.get(each.id, ""))}
            for each in deliveries
        )
        members = (
            {
                "source": numbers[each.id],
                "part_id": member.part,
                "revision": catalog.parts[member.part].revision,
                "source_file": member.label,
            }
            for each in deliveries
            for member in each.members
        )
        beside = (
            {"source": numbers[each.id], "winner": numbers[other]}
            for each in deliveries
            for other in each.beside
            if other in numbers
        )
        self.create("deliveries", _DELIVERIES, rows)
        self.create("members", _MEMBERS, members)
        self.create("beside", {"source": _NUMBER, "winner": _NUMBER}, beside)
        self.change.run_sql("describe_sources")

    def rank(self) -> None:
        self.change.run_sql("find_claims")
        self.change.run_sql("rank_deliveries")

    def create(self, name: str, schema: Mapping[str, Any], rows: Iterable[Mapping[str, object]]) -> None:
        self.change.engine.register("given", pa.Table.from_pylist(list(rows), pa.schema(schema)))
        self.change.engine.execute(f"create or replace temp table {name} as from given")

    def _delivery_row(self, delivery: Delivery) -> dict[str, object]:
        covers = delivery.covers
        last_day = (delivery.last_day or date.min).toordinal()
        wins_ties = any(layout.wins_ties for layout in layouts() if layout.name == delivery.layout)
        tie_breakers = [last_day, int(not delivery.repeats_accounts), int(wins_ties)]
        ranks_as_of = max(last_day, (delivery.ranks_as_of or date.min).toordinal())
        return {
            "delivery_id": delivery.id,
            "raw_table": delivery.table,
            "variant": delivery.variant,
            "precedence": _AFTER_EVERY_TABLE,
            "sequence": delivery.sequence,
            "standing": [ranks_as_of, delivery.sequence, *tie_breakers],
            "batch_standing": [delivery.sequence, *tie_breakers],
            "competes": delivery.competes,
            "is_involved": delivery.id in self.reach.involved,
            "is_new": not delivery.is_compared,
            "was_current": delivery.id in self._were_current,
            "is_extract": delivery.is_extract,
            "repeats_accounts": delivery.repeats_accounts,
            "edited_file": delivery.edited_file,
            "first_day": self._first_day(delivery),
            "last_day": delivery.last_day,
            "exported_at": delivery.exported_at,
            "loaded_at": delivery.loaded_at,
            "covered_vendor": covers and covers.vendor,
            "covered_account": covers and covers.account_id,
            "covered_branch": covers and covers.branch,
        }

    def _first_day(self, delivery: Delivery) -> date | None:
        """A pull does not empty the days that the API has forgotten, or is about to."""
        months = raw_tables()[delivery.table].rules.months_in_api
        if not (months and delivery.covers):
            return delivery.first_day
        pulled_on = (delivery.exported_at or delivery.loaded_at).date()
        remembered = max(delivery.covers.first_day, add_months(pulled_on.replace(day=1), 1 - months))
        parts = (self.change.catalog.parts[member.part] for member in delivery.members)
        return min(remembered, *(part.first_day or date.max for part in parts))

    def _describe_vendors(self) -> None:
        tables = raw_tables().values()
        details = (
            {"raw_table": table.name, "variant": variant, "detail": detail}
            for table in tables
            for variant, detail in (table.variants.details.items() if table.variants else ())
        )
        self.create("kinds", _KINDS, map(_kind, tables))
        self.create("details", _DETAILS, details)

    def _read_slices(self) -> None:
        catalog, find = self.change.catalog, self.change.folder.find
        pieces = [(_standing(copy, piece), piece) for copy in catalog.copies.values() for piece in copy.pieces]
        precedence = {standing: at for at, standing in enumerate(sorted({standing for standing, _ in pieces}))}
        rows = (
            {
                "part_id": piece.part,
                "raw_table": piece.raw_table,
                "delivery_id": digest(piece.table)[:12],
                "usual_variant": piece.usual_variant,
                "precedence": precedence[standing],
            }
            for standing, piece in pieces
        )
        self.create("pieces", _PIECES, rows)
        columns = dict(zip(PART_SLICES.names, PART_SLICES.types, strict=True))
        self.create("part_slices", columns, ())
        self._fill("part_slices", [find(slices_file(part)) for part in catalog.parts])
        self.create("copied_slices", {**columns, "source_file": _TEXT, "loaded_at": _TIME}, ())
        self._fill("copied_slices", [find(slices_file(copy.slices)) for copy in catalog.copies.values()])
        previous = ", ".join(f"{name} {DUCKDB_TYPES[kind]}" for name, kind in WINNING_SLICE_COLUMNS.items())
        self.change.engine.execute(f"create or replace temp table previous_slices ({previous})")
        self._fill("previous_slices", [find(winners_file(catalog.winners.file))] if catalog.winners.file else [])

    def _fill(self, name: str, files: list[Path]) -> None:
        if files:
            query = f"insert into {name} by name from read_parquet(?, hive_partitioning = false)"
            self.change.engine.execute(query, [list(map(str, files))])


def _standing(copy: TableCopy, piece: Piece) -> tuple[int, int]:
    """Lower wins. Tables of one wildcard are like files: a later one restates, unless the vendor only appends."""
    return copy.place, 0 if raw_tables()[piece.raw_table].rules.only_appends else -piece.shard


def _kind(table: RawTable) -> dict[str, object]:
    rules, variants = table.rules, table.variants
    return {
        "raw_table": table.name,
        "detail": rules.detail,
        "only_checks": rules.only_checks,
        "only_appends": rules.only_appends,
        "takes_snapshots": rules.takes_snapshots,
        "is_typed": rules.is_typed,
        "priced_across_days": rules.priced_across_days,
        "variants": list(variants.names) if variants else [],
        "default_variant": variants and variants.default,
        "has_lanes": bool(variants and variants.win_separately),
        "reprices_period": variants and variants.reprices_period,
    }
