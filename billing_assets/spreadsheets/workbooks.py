"""The sheets of an Excel or OpenDocument workbook, as rows of text."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from billing_assets.errors import Refusal

MAX_UNPACKED_BYTES = 256 * 2**20  # a sheet is held in memory
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ZIPPED_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}


class StoredNumber(str):
    """A cell that holds a number and not text, so that its point is a decimal point in any country."""

    @property
    def without_mark(self) -> str:
        """1.234 as 1234E-3, which neither is in doubt nor says anything about the marks in cells of text."""
        sign, digits, exponent = Decimal(self).as_tuple()
        return f"{'-' * sign}{''.join(map(str, digits))}E{exponent}" if "." in self else self


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == _OLD_EXCEL or not _ZIPPED_WORKBOOK_MEMBERS.isdisjoint(_zipped_sizes(path))


def sheet_names(path: Path, label: str) -> dict[str, bool]:
    """Each sheet of cells, and whether it is visible."""
    with _opened(path, label) as workbook:
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def sheet_rows(path: Path, label: str, name: str) -> list[list[str]]:
    """From row 1. A formula gives its saved result, and a failed one its error, such as #REF!."""
    with _opened(path, label) as workbook:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        return [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        # Spreadsheets keep 15 digits. A longer id comes out as 1.23E+15, and is refused as rounded.
        return StoredNumber(f"{cell:.15G}")
    return str(cell)


def _zipped_sizes(path: Path) -> dict[str, int]:
    try:
        with zipfile.ZipFile(path) as archive:
            return {entry.filename: entry.file_size for entry in archive.infolist()}
    except zipfile.BadZipFile:
        return {}


@contextmanager
def _opened(path: Path, label: str) -> Iterator[CalamineWorkbook]:
    if max(path.stat().st_size, sum(_zipped_sizes(path).values())) > MAX_UNPACKED_BYTES:
        fault = f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB"
        raise Refusal(f'{label}: {fault}.\nSave the sheet as "CSV UTF-8".')
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            yield workbook
    except CalamineError as error:
        way_out = 'Save it again without a password, or save the sheet as "CSV UTF-8".'
        raise Refusal(f"{label}: it cannot be read as a workbook ({error}).\n{way_out}") from None
