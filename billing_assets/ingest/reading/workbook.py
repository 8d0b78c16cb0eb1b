"""Workbooks. Each sheet that holds a bill is an export of its own, as a zip's members are."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from duckdb import DuckDBPyConnection

from billing_assets.errors import Refusal
from billing_assets.ingest.raw_table import Kind
from billing_assets.ingest.reading import limits
from billing_assets.ingest.reading.delimited import DelimitedExport, Record, find_header
from billing_assets.ingest.reading.export import Export, Scan, Skipped
from billing_assets.ingest.reading.header import Header, VendorsExtra
from billing_assets.ingest.reading.source import Source
from billing_assets.spreadsheets.workbooks import StoredNumber, sheet_names, sheet_rows

_SEPARATOR = "\t"  # suggests no decimal mark, just as a workbook does not


@dataclass(frozen=True)
class Sheet(Source):
    """Its `member` is the sheet's name."""

    @property
    def name(self) -> str:
        return self.path.name

    def rows(self) -> list[list[str]]:
        return sheet_rows(self.path, self.label, self.member or "")

    @cached_property
    def verified_hash(self) -> str:
        """Of the cells, since each saving changes a workbook's bytes."""
        digest = hashlib.sha256()
        for row in self.rows():
            digest.update(json.dumps(row).encode())
        return digest.hexdigest()


@dataclass(frozen=True)
class SheetExport(DelimitedExport):
    source: Sheet
    line_word: ClassVar[str] = "row"

    def scan(self, connection: DuckDBPyConnection, scratch: Path) -> Scan:
        if not self.tidy_copy:
            return self.mended(scratch, "").scan(connection, scratch)
        return replace(super().scan(connection, scratch), has_stored_dates=True)

    def records(self, *, strict: bool) -> Iterator[Record]:
        columns = (column for column, kind in self.layout.table.columns.items() if kind in (Kind.MONEY, Kind.RATE))
        names = (name for column in columns for name in self.layout.sources_of(column))
        of_numbers = {position for name in names for position, _ in self.header.find_all(name)}
        for line, cells in enumerate(self.source.rows(), 1):
            for position in of_numbers:
                if isinstance(cell := cells[position], StoredNumber):
                    cells[position] = cell.without_mark
            yield line, cells


def recognise_workbook(path: Path, wanted: str | None) -> list[Export | Skipped]:
    """Beside a sheet that holds a bill, the others are taken for notes and summaries."""
    found: list[Export | Skipped] = []
    unknown: list[Refusal] = []
    for name, is_visible in sheet_names(path, str(path)).items():
        if wanted not in (None, name):
            continue
        sheet = Sheet(path, name)
        if not is_visible:
            found.append(Skipped(sheet, "a hidden sheet"))
            continue
        top = sheet.rows()[: limits.TITLE_ROWS + 1]
        try:
            found.append(SheetExport(sheet, *find_header(sheet, ((_SEPARATOR, row) for row in enumerate(top, 1)))))
        except VendorsExtra as extra:
            found.append(Skipped(sheet, extra.name, is_vendors_own=True))
        except Refusal as refusal:
            if any(Header(sheet, cells).layout() for cells in top):
                raise
            found.append(Skipped(sheet, "a sheet without the columns of a known export"))
            unknown += [refusal] if top else []
    if unknown and not any(isinstance(each, Export) for each in found):
        raise unknown[0]
    return found
