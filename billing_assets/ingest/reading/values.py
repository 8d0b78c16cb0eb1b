"""SQL that reads one value as its kind, and what to tell the user where it cannot. See values.sql."""

import re
from dataclasses import dataclass

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from billing_assets.engine import literal
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.raw_table import DUCKDB_TYPES, Kind
from billing_assets.spreadsheets.styles import DayStyle, NumberStyle

# One line may hold 10^12 of its currency. Quantities, such as bytes, run far higher.
_LARGEST_AMOUNT = 10**13
_LARGEST_QUANTITY = 10**24
NUMBERS = (Kind.MONEY, Kind.RATE, Kind.INTEGER)
TIMES = (Kind.DATE, Kind.TIMESTAMP)

# A cell of tags that cannot be read is kept whole under this key, which the Mapping check looks for.
UNREADABLE_TAGS = "unreadable_tags"


_CAUSES = {
    r"\W*[1-9]\d{0,2}[.,]\d{3}\W*": "It is ambiguous: nothing shows if its mark is for decimals or thousands.",
    r"\d\d?[-/.] ?\d\d?[-/.] ?\d+.*": "It is ambiguous: nothing shows the order of day, month and year.",
    r"[345]\d{4}([.,]\d+)?": "It looks like a spreadsheet's day number: format the column as dates.",
}


def likely_cause(text: str) -> str:
    """For a number or a day that could not be read: a sentence and a space, or nothing."""
    return next((f"{cause} " for pattern, cause in _CAUSES.items() if re.fullmatch(pattern, text)), "")


def largest(layout: Layout, column: str) -> int:
    return _LARGEST_QUANTITY if column in layout.table.quantities else _LARGEST_AMOUNT


@dataclass(frozen=True)
class Cell:
    """A value as the file has it. Text is unpadded, and null if empty."""

    sql: str
    name: str  # as the file spells it
    type: DuckDBPyType = VARCHAR

    @property
    def text(self) -> str:
        match self.type.id:
            case "varchar":
                return self.sql
            case "struct" | "map" | "list" | "array":
                return f"to_json({self.sql})::varchar"
            case "double" | "float" | "decimal":
                return rf"regexp_replace({self.sql}::varchar, '\.0+$', '')"
        return f"{self.sql}::varchar"


@dataclass(frozen=True)
class Reading:
    sql: str  # null where the cell cannot be read
    fault: str | None = None  # None where every cell can be
    way_out: str = ""


@dataclass(frozen=True)
class Spelling:
    """How one file writes its values."""

    layout: Layout
    numbers: NumberStyle | None  # None reads plain numbers only, as vendors write them
    days: DayStyle
    currency_sql: str

    def read(self, cell: Cell, kind: Kind, column: str) -> Reading:
        if kind in NUMBERS:
            fault = "is not a number that can be read without doubt"
            return Reading(self._number(cell, kind), fault, "Write a plain number, such as 1234.50.")
        if kind in TIMES:
            way_out = "Write dates as 2026-03-31, and times as 2026-03-31T14:00:00Z."
            sql = f"({self._time(cell, column)})::{DUCKDB_TYPES[kind]}"
            return Reading(sql, "is not a date that can be read without doubt", way_out)
        if kind is Kind.JSON:
            return Reading(f"nullif(read_json_text({cell.text}), 'null')")
        if column in self.layout.currencies:
            return Reading(f"read_currency({cell.text})", "is not a currency code", "Use three letters, such as USD.")
        if column in self.layout.ids:
            way_out = "Load the export as the vendor wrote it, or import that column into the spreadsheet as text."
            return Reading(f"read_id({cell.text})", "is an id that was rounded as a number", way_out)
        return Reading(cell.text)

    def _number(self, cell: Cell, kind: Kind) -> str:
        target = DUCKDB_TYPES[kind]
        # Parsing into 64 bits is several times faster than into 128, and nearly every amount fits.
        narrow = "decimal(18, 9)" if kind is Kind.MONEY else target
        if cell.type.id == "decimal":
            return f"try_cast({cell.sql} as {target})"
        if cell.type.id != "varchar":
            by_digits = f"try_cast({cell.sql}::varchar as {target})"
            if cell.type.id == "double" and kind is Kind.MONEY:
                # A double is true to 15 digits. Rounding those, not its binary tail, gives what its text would.
                direct = f"try_cast({cell.sql} as decimal(18, 12))::{narrow}::{target}"
                return f"case when abs({cell.sql}) < 1000 then {direct} else {by_digits} end"
            return by_digits
        if self.numbers is None:
            # A bare cast would take 1_000.
            casts = f"coalesce(try_cast({cell.sql} as {narrow})::{target}, try_cast({cell.sql} as {target}))"
            return f"case when not contains({cell.sql}, '_') then {casts} end"
        marks = f"{literal(self.numbers.decimal_mark)}, {literal(self.numbers.thousands_mark)}"
        plain = f"plain_number({cell.sql}, {marks}, {self.currency_sql})"
        return f"case when {cell.sql} is not null then try_cast({plain} as {target}) end"

    def _time(self, cell: Cell, column: str) -> str:
        if cell.type.id == "timestamp with time zone":
            return f"make_timestamp(epoch_us({cell.sql}))"
        if cell.type.id == "date" or cell.type.id.startswith("timestamp"):
            return f"case when isfinite({cell.sql}) then {cell.sql}::timestamp end"
        macro = "read_month" if column in self.layout.months else "read_time"
        return f"{macro}({cell.text}, {literal(self.days.day_first)}, {literal(self.days.month_first)})"
