"""Which tables a name stands for, and which bill each holds. Columns decide, as they do for a file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from billing_assets.errors import Refusal
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.reading.header import Header
from billing_assets.ingest.reading.source import Source as FileSource
from billing_assets.ingest.store.records import Piece

CHECK_THE_NAME = "Check its name under [sources] in billing.toml."
# By vendor, the columns that say when a row arrived or was billed. A late row is recent in them.
ARRIVAL_COLUMNS = {
    "aws": ("bill_billing_period_start_date", "line_item_usage_end_date", "line_item_usage_start_date"),
    "gcp": ("export_time", "usage_start_time"),
    "azure": ("billing_period_start_date", "charge_date"),
    "alibaba": ("billing_month", "billing_date"),
    "cloudflare": ("snapshot_date",),
}


@dataclass(frozen=True)
class TableAsFile(FileSource):
    """Lets the readers of files name a table in their messages."""

    table: str = ""

    @property
    def name(self) -> str:
        return re.split(r"[.:]", self.table)[-1]

    @property
    def label(self) -> str:
        return self.table


@dataclass(frozen=True)
class Bill:
    """A table, and what it was recognised as."""

    table: str
    shard: int
    header: Header
    layout: Layout

    def piece(self, key: str, stamp: str) -> Piece:
        variants, usual = self.layout.table.variants, None
        if variants:
            hinted = (name for pattern, name in variants.by_path.items() if re.search(pattern, self.table.lower()))
            usual = next(hinted, variants.default)
        return Piece(self.table, key, self.layout.table.name, stamp, self.shard, usual)


def recognise_table(table: str, shard: int, columns: Sequence[str]) -> Bill:
    header = Header(TableAsFile(Path(), table=table), columns)
    layout = header.layout()
    if layout is None:
        shown = ", ".join(columns[:8]) + (", ..." if len(columns) > 8 else "")
        raise Refusal(f"{table}: its columns ({shown}) are not those of a known billing export.\n{CHECK_THE_NAME}")
    if layout.table.rules.priced_across_days:
        raise Refusal(f"{table} holds {layout.name}, which is priced by whole cycles.\nUse `billing fetch` for it.")
    header.require(layout)
    return Bill(table, shard, header, layout)


def shards(name: str, prefix: str, tables: Iterable[str]) -> dict[str, int]:
    """The tables that are `prefix` and a date, with that date. Any other ending may be a backup."""
    dated = re.compile(rf"{re.escape(prefix)}([0-9]{{6}}|[0-9]{{8}})")
    found = {table: int(match[1].ljust(8, "0")) for table in sorted(tables) if (match := dated.fullmatch(table))}
    if not found:
        raise Refusal(f"{name} matches no table: * stands for YYYYMMDD or YYYYMM.\n{CHECK_THE_NAME}")
    return found
