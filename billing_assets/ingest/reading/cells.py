"""Finds a layout's sources among a file's cells, and keeps the steps and checks of the query that reads them."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from billing_assets.engine import literal
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.reading.export import Scan
from billing_assets.ingest.reading.header import fold
from billing_assets.ingest.reading.json_rows import pointers_sql
from billing_assets.ingest.reading.values import Cell


@dataclass(frozen=True)
class Check:
    failed_sql: str
    name: str
    value_sql: str | None
    fault: str
    way_out: str
    may_settle: bool = False  # a look at the whole file may make the value readable

    def describe(self, value: str) -> str:
        return f'{self.name} is "{value}", which {self.fault}' if self.value_sql else f"{self.name} {self.fault}"


class Cells:
    def __init__(self, scan: Scan, layout: Layout) -> None:
        self.scan = scan
        self.checks: list[Check] = []
        self.read: dict[int, Cell] = {}  # by position in the header
        self.nulls = (*layout.nulls, *(("NULL", "null") if scan.delimited else ()))
        self._steps: dict[str, str] = {}
        self._nested_keys = defaultdict(list)
        for column in layout.table.columns:
            for position, keys in chain(*map(scan.header.find_all, layout.sources_of(column))):
                if keys:
                    self._nested_keys[position].append(keys)

    def step(self, sql: str) -> str:
        """A name for `sql`, so that later expressions share its result."""
        return self._steps.setdefault(sql, f"step_{len(self._steps)}")

    @property
    def steps(self) -> dict[str, str]:
        return {name: sql for sql, name in self._steps.items()}

    def check(self, check: Check) -> None:
        if check not in self.checks:
            self.checks.append(check)

    def find(self, names: tuple[str, ...]) -> list[Cell]:
        found = (self._nested(*place) for name in names for place in self.scan.header.find_all(name))
        return list({cell.sql: cell for cell in found if cell}.values())

    def _at(self, position: int) -> Cell:
        if position not in self.read:
            kind = self.scan.types[position] if self.scan.types else VARCHAR
            self.read[position] = self._cell(self.scan.cells[position], self.scan.header.names[position], kind)
        return self.read[position]

    def _cell(self, sql: str, name: str, kind: DuckDBPyType) -> Cell:
        if kind.id != "varchar":
            return Cell(sql, name, kind)
        text = self.step(f"unpadded({self.step(f'{sql}::varchar')})")
        for spelling in self.nulls:
            text = self.step(f"nullif({text}, {literal(spelling)})")
        return Cell(text, name)

    def _nested(self, position: int, keys: list[str]) -> Cell | None:
        parent = self._at(position)
        if not keys:
            return parent
        name = ".".join([parent.name, *keys])
        if parent.type.id == "map" and len(keys) == 1:
            return self._cell(f"{parent.sql}[{literal(keys[0])}]", name, child_types(parent.type)["value"])
        if parent.type.id == "struct":
            sql, kind = parent.sql, parent.type
            for key in keys:
                fields = child_types(kind) if kind.id == "struct" else {}
                field = next((field for field in fields if fold(field) == fold(key)), None)
                if field is None:
                    return None
                sql, kind = f"{sql}[{literal(field)}]", fields[field]
            return self._cell(sql, name, kind)
        wanted = self._nested_keys[position]
        values = self.step(f"read_fields({self.step(parent.text)}, {pointers_sql(wanted)})")
        failed = f"{values} is null and {parent.sql} is not null"
        self.check(Check(failed, parent.name, parent.text, "is not a JSON object", "Export that column as JSON."))
        return self._cell(f"{values}[{wanted.index(keys) + 1}]", name, VARCHAR)


def child_types(kind: DuckDBPyType) -> dict[str, DuckDBPyType]:
    return {name: child for name, child in kind.children if isinstance(child, DuckDBPyType)}
