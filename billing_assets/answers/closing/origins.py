"""The files and configuration rows that a month is built from, and how they differ from those at its close."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from billing_assets.answers.closing import sql_of
from billing_assets.build.days import sql_filter
from billing_assets.build.inputs import Inputs
from billing_assets.build.ledger import read_ledger
from billing_assets.build.staleness import Staleness
from billing_assets.closes.record import Origins, SourceFile, last_day
from billing_assets.warehouse.interface import Warehouse
from billing_assets.workspace.config import CONFIG_TABLES
from billing_assets.workspace.folder import SETTINGS_FILE

# The tables of configuration that can change a statement, each with the cause that it gives.
CAUSES = {
    "config_prepayments": "restated",
    "config_fx_rates": "rate",
    **dict.fromkeys(["config_rules", "config_accounts", "config_taxonomy"], "reassigned"),
    **dict.fromkeys(["config_tag_keys", "config_aliases"], "reassigned"),
    **dict.fromkeys(["config_splits", "config_metrics"], "split"),
}
_LINE = "line_number"
_AMOUNTS = ("weight", "quantity")

Cells = dict[str, str]


@dataclass(frozen=True)
class Edit:
    table: str
    before: Cells  # empty if the row is new
    after: Cells  # empty if it is gone

    def values(self, *columns: str) -> set[str]:
        """Of these columns, or of all."""
        cells = [*self.before.items(), *self.after.items()]
        return {value.lower() for name, value in cells if name in columns or not columns}

    def __str__(self) -> str:
        file, row = CONFIG_TABLES.get(self.table), self.after or self.before
        place = f"config/{file.file_name}" if file else SETTINGS_FILE
        if _LINE in row:
            place += f", {'line' if self.after else 'then line'} {row[_LINE]}"
        before, after = _content(self.before), _content(self.after)
        if not (before and after):
            return f"{place}: {'added' if after else 'removed'} {_listed(before or after)}"
        edited = [
            f"{name} was {before.get(name, 'empty')} and is {after.get(name, 'empty')}"
            for name in {**before, **after}
            if before.get(name) != after.get(name)
        ]
        return f"{place}: for {_listed(_key(self.table, after))}, {'; '.join(edited)}"


def origins_of(warehouse: Warehouse, stale: Staleness, month: date) -> Origins:
    """An edit that is not built yet is no origin, so its table is left out: any of its rows may explain a change."""
    unbuilt = {node.name for node in stale.edited_configuration}
    rows = {name: rows for name, rows in _configuration(stale.inputs, month).items() if name not in unbuilt}
    return Origins(files=list(source_files(warehouse, month)), configuration=rows)


def source_files(warehouse: Warehouse, month: date) -> dict[SourceFile, set[str]]:
    """Each with the services that it gives."""
    services: dict[SourceFile, set[str]] = {}
    unfinished = sql_filter(read_ledger(warehouse.workspace, warehouse).attempted)
    sql = sql_of("source_files").format(columns=", ".join([*SourceFile.model_fields, "service"]), unfinished=unfinished)
    for row in warehouse.query(sql, {"first": month, "last": last_day(month)}).records():
        services.setdefault(SourceFile.model_validate(row), set()).add(row["service"])
    return dict(sorted(services.items(), key=lambda item: (item[0].vendor, item[0].source_file, item[0].loaded_at)))


def edits_since(origins: Origins, inputs: Inputs, month: date) -> list[Edit]:
    now = _configuration(inputs, month)
    return [edit for name, rows in now.items() for edit in _edits(name, origins.configuration.get(name, []), rows)]


def _edits(table: str, before: Sequence[Cells], after: Sequence[Cells]) -> Iterator[Edit]:
    """A row that only moved to another line is not edited."""
    then, now = ({frozenset(_content(row).items()): row for row in rows} for rows in (before, after))
    gone: dict[str, list[Cells]] = {}
    for content, row in then.items():
        if content not in now:
            gone.setdefault(_listed(_key(table, row)), []).append(row)
    for content, row in now.items():
        if content not in then:
            earlier = gone.get(_listed(_key(table, row)))
            yield Edit(table, earlier.pop(0) if earlier else {}, row)
    yield from (Edit(table, row, {}) for rows in gone.values() for row in rows)


def _configuration(inputs: Inputs, month: date) -> dict[str, list[Cells]]:
    """In the columns that the user writes."""
    found = {}
    for name in CAUSES:
        if (table := inputs.tables.get(name)) is None:
            continue
        if file := CONFIG_TABLES.get(name):
            written = {*file.with_dimensions(inputs.dimensions).columns, _LINE}
            table = table.select([column for column in table.column_names if column in written])
        found[name] = [_cells(row) for row in table.to_pylist() if _bears_on(row, month)]
    return found


def _bears_on(row: Mapping[str, Any], month: date) -> bool:
    """An earlier month's rate does, since a prepaid fee is converted in the month in which it is billed."""
    starts = [row.get(name) for name in ("effective_from", "date", "month")]
    ends = [row.get(name) for name in ("effective_to", "date")]
    return all(day <= last_day(month) for day in starts if day) and all(day >= month for day in ends if day)


def _cells(row: Mapping[str, Any]) -> Cells:
    def text(name: str, value: Any) -> str:
        if isinstance(value, Decimal):
            return f"{value.normalize():f}"
        return f"{value:%Y-%m}" if name == "month" else str(value)

    return {name: text(name, value) for name, value in row.items() if value is not None and value is not False}


def _content(row: Cells) -> Cells:
    return {name: value for name, value in row.items() if name != _LINE}


def _key(table: str, row: Cells) -> Cells:
    file = CONFIG_TABLES.get(table)
    if file and file.key:
        return {name: row[name] for name in file.key if name in row}
    return {name: value for name, value in _content(row).items() if name not in _AMOUNTS}


def _listed(cells: Cells) -> str:
    return ", ".join(f"{name} {value}" for name, value in cells.items())
