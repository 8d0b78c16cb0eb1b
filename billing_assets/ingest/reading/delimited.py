"""CSV files, as vendors write them and as spreadsheets save them.

DuckDB parses strictly. What it will not take, such as mixed line ends or another encoding than UTF-8, is read
again line by line, which either names the line at fault or gives a tidy copy.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import ClassVar

from duckdb import DuckDBPyConnection

from billing_assets.engine import literal
from billing_assets.errors import Refusal
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.reading import limits
from billing_assets.ingest.reading.export import Export, Scan, numbered
from billing_assets.ingest.reading.header import Header
from billing_assets.ingest.reading.source import Source, path_sql

SEPARATORS = ",;\t|"
_TOTALS = re.compile(r"\W*((grand |sub)?totals?|sum|summe|gesamt|合计|总计)\W*", re.IGNORECASE)

Record = tuple[int, list[str]]  # the line that it starts on, and its cells

csv.field_size_limit(limits.LINE_BYTES)


@dataclass(frozen=True)
class DelimitedExport(Export):
    separator: str
    header: Header
    header_line: int
    tidy_copy: Path | None = None
    line_word: ClassVar[str] = "line"

    def scan(self, connection: DuckDBPyConnection, scratch: Path) -> Scan:
        if self.tidy_copy:
            path, compression = path_sql(self.tidy_copy), "'uncompressed'"
        elif self.header_line > 1 or not self.source.starts_as_utf8:
            return self.mended(scratch, "").scan(connection, scratch)
        else:
            path, compression = self.source.for_duckdb(scratch, reads_gzip=True)
        cells = [f"cell_{position}" for position in range(len(self.header.names))]
        columns = ", ".join(f"{cell}: 'varchar'" for cell in cells)
        file = f"""read_csv(
            {path}, compression = {compression}, columns = {{{columns}}}, delim = {literal(self.separator)},
            header = true, auto_detect = false, strict_mode = true, quote = '"', escape = '"',
            max_line_size = {limits.LINE_BYTES}, hive_partitioning = false
        )"""
        return Scan(numbered(file), self.header, cells, delimited=True, separator=self.separator)

    def mended(self, scratch: Path, complaint: str) -> Export:
        width, copy = len(self.header.names), scratch / "tidy.csv"
        with copy.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=self.separator)
            writer.writerow(range(width))
            for line, cells in self._rows(strict=True):
                if len(cells) != width:
                    self._check_ragged(line, cells)
                    cells = (cells + [""] * width)[:width]
                writer.writerow(cells)
        return replace(self, tidy_copy=copy)

    def row_refusal(self, source_row: int, fault: str, way_out: str) -> Refusal:
        line, cells = next(islice(self._rows(), source_row - 1, None))
        return self._line_refusal(line, cells, fault, way_out)

    def _line_refusal(self, line: int, cells: list[str], fault: str, way_out: str) -> Refusal:
        if any(map(_TOTALS.fullmatch, cells)):
            way_out = "This looks like a row of totals, which would count the charges twice. Delete it."
        return self.source.refusal(fault, way_out, f"{self.line_word} {line}")

    def _check_ragged(self, line: int, cells: list[str]) -> None:
        """Only empty rows, and empty cells past the last column, may break the shape."""
        width = len(self.header.names)
        if len(cells) < width:
            stray, way_out = cells, "If the file is cut off, download it again. If the line is a note, delete it."
        else:
            stray, way_out = cells[width:], f'Put quotes around any value that holds "{self.separator}".'
        if any(cell.strip() for cell in stray):
            fault = f'the header has {width} cells, and this row ("{cells[0][:40]}"...) has {len(cells)}'
            raise self._line_refusal(line, cells, fault, way_out)

    def _rows(self, *, strict: bool = False) -> Iterator[Record]:
        """The rows that source_row counts: all under the header but blank lines."""
        return ((line, cells) for line, cells in self.records(strict=strict) if line > self.header_line and cells)

    def records(self, *, strict: bool) -> Iterator[Record]:
        return _records(self.source, self.separator, self.source.lines(), strict=strict)


def recognise_delimited(source: Source) -> Export:
    top = list(islice(source.lines(only_a_look=True), limits.TITLE_ROWS + 1))
    separators = sorted(SEPARATORS, key="".join(top).count, reverse=True)
    rows = ((separator, record) for separator in separators for record in _records(source, separator, top))
    return DelimitedExport(source, *find_header(source, rows))


def find_header(source: Source, rows: Iterable[tuple[str, Record]]) -> tuple[Layout, str, Header, int]:
    """The first row that marks a layout, with its separator and its line."""
    passed = []
    for separator, (line, cells) in rows:
        header = Header(source, cells)
        if layout := header.layout():
            header.require(layout)
            return layout, separator, header, line
        passed.append(header)
    for header in passed:
        header.reject_other_files()
    raise max(passed, key=lambda header: sum(map(bool, header.names)), default=Header(source, [])).unknown()


def _records(source: Source, separator: str, lines: Iterable[str], *, strict: bool = False) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        way_out = 'If the file is cut off, download it again. Inside a quoted value, write a quote as "".'
        raise source.refusal("a quoted value does not end where its cell does", way_out, f"line {line}") from None
