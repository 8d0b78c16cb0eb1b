"""GoogleSQL that reads one value of a table, whatever its type there. Each gives null for what it cannot read."""

import json
from dataclasses import dataclass

from google.cloud.bigquery import SchemaField

from billing_assets.ingest.layout import Layout
from billing_assets.ingest.raw_table import Kind
from billing_assets.ingest.reading.header import fold

TYPES = {
    Kind.TEXT: "string",
    Kind.JSON: "string",
    Kind.MONEY: "numeric",
    Kind.RATE: "bignumeric",
    Kind.INTEGER: "int64",
    Kind.DATE: "date",
    Kind.TIMESTAMP: "timestamp",
}
_OTHER_NAMES = {"FLOAT": "FLOAT64", "INTEGER": "INT64", "RECORD": "STRUCT"}
_ENTRY = "struct<key string, value string>"


def literal(text: str) -> str:
    """JSON's escapes are all GoogleSQL's too."""
    return json.dumps(text, ensure_ascii=False)


def identifier(name: str) -> str:
    return "`" + literal(name)[1:-1].replace("`", r"\`") + "`"


def coalesce(expressions: list[str]) -> str:
    return f"coalesce({', '.join(expressions)})" if len(expressions) > 1 else next(iter(expressions), "null")


@dataclass(frozen=True)
class Cell:
    sql: str
    name: str
    type: str = "STRING"
    fields: tuple[SchemaField, ...] = ()
    is_array: bool = False

    @classmethod
    def of(cls, field: SchemaField, parent: "Cell | None" = None) -> "Cell":
        sql = f"{parent.sql if parent else 'source'}.{identifier(field.name)}"
        name = f"{parent.name}.{field.name}" if parent else field.name
        kind = _OTHER_NAMES.get(field.field_type, field.field_type)
        return cls(sql, name, kind, tuple(field.fields), field.mode == "REPEATED")

    @property
    def text(self) -> str:
        """Unpadded, and null if empty."""
        if self.is_array or self.type == "STRUCT":
            return f"nullif(to_json_string({self.sql}), 'null')"
        if self.type == "JSON":
            return f"nullif(coalesce(json_value({self.sql}), to_json_string({self.sql})), 'null')"
        if self.type == "BYTES":
            return f"nullif(trim(safe_convert_bytes_to_string({self.sql})), '')"
        return f"nullif(trim({self.sql}), '')" if self.type == "STRING" else f"cast({self.sql} as string)"

    @property
    def document(self) -> str:
        return f"safe.parse_json({self.text}, wide_number_mode => 'round')"

    def member(self, key: str) -> "Cell | None":
        """A field of a struct, or a key of a map or a JSON object."""
        name = f"{self.name}.{key}"
        if self.items("entry"):
            return Cell(f"(select max(value) from unnest({self.entries}) where key = {literal(key)})", name)
        if self.type == "STRUCT":
            return next((Cell.of(field, self) for field in self.fields if fold(field.name) == fold(key)), None)
        return Cell(f"json_value({self.text}, {literal(f'$.{key}')})", name)

    def items(self, alias: str) -> "tuple[str, Cell] | None":
        """An array, and its item under `alias`. Parquet's maps and lists arrive wrapped in structs of one field."""
        array = self
        if not self.is_array and len(self.fields) == 1:
            array = Cell.of(self.fields[0], self)
        if not array.is_array:
            return None
        item = Cell(alias, self.name, array.type, array.fields)
        return array.sql, Cell.of(item.fields[0], item) if len(item.fields) == 1 and item.fields[0].fields else item

    def items_or_json(self, alias: str) -> "tuple[str, Cell]":
        return self.items(alias) or (f"json_query_array({self.text})", Cell(alias, self.name))

    @property
    def entries(self) -> str:
        """An array of key and value, from any way of writing tags."""
        array, item = self.items_or_json("entry")
        key, value = (found.text if (found := item.member(name)) else "null" for name in ("key", "value"))
        listed = f"array(select {_ENTRY}({key}, {value}) from unnest({array}) as entry with offset as n order by n)"
        if self.items("entry"):
            return listed
        text = self.text
        # Azure leaves out the braces.
        braced = Cell(f"if(starts_with({text}, '\"'), concat('{{', {text}, '}}'), {text})", self.name).document
        return rf"""case
            when {text} is null then array<{_ENTRY}>[]
            when starts_with({text}, 'key:') then array(
                select {_ENTRY}(
                    regexp_replace(pair, r'(?s)\pZ+value:.*', ''), regexp_extract(pair, r'(?s)\pZ+value:(.*)')
                )
                from unnest(split(regexp_replace(rtrim(substr({text}, 5), '; '), r';\pZ*key:', '\x1f'), '\x1f')) as pair
                with offset as n order by n
            )
            when json_type({braced}) = 'array' then {listed}
            when json_type({braced}) = 'object' then array(
                select {_ENTRY}(name, {Cell(f"{braced}[name]", self.name, "JSON").text})
                from unnest(json_keys({braced}, 1)) as quoted
                cross join unnest([if(starts_with(quoted, '"'), json_value(quoted), quoted)]) as name
                order by name
            )
        end"""


def read(cell: Cell, kind: Kind, column: str, layout: Layout) -> tuple[str, str | None]:
    """The value, and what is wrong with a cell that gives none."""
    if kind in (Kind.MONEY, Kind.RATE, Kind.INTEGER):
        # By way of its text, a float gives the digits that were meant and not its binary tail.
        number = f"safe_cast({cell.text} as {TYPES[kind]})"
        return f"round({number}, 15)" if kind is Kind.RATE else number, "is not a plain number"
    if kind in (Kind.DATE, Kind.TIMESTAMP):
        time = _time(cell, is_month=column in layout.months, month_first=layout.month_first)
        return f"cast({time} as {TYPES[kind]})", "is not a date that can be read without doubt"
    text = cell.text
    for spelling in layout.nulls:
        text = f"nullif({text}, {literal(spelling)})"
    if kind is Kind.JSON:
        return f"if({cell.document} is null, nullif(to_json_string({text}), 'null'), nullif({text}, 'null'))", None
    if column in layout.currencies:
        return f"upper(regexp_extract({text}, r'^[A-Za-z]{{3}}$'))", "is not a currency code"
    if column in layout.ids and cell.type == "FLOAT64":
        text = f"if(abs({cell.sql}) < 1e15, cast(safe_cast({cell.sql} as int64) as string), null)"
        return _with_leading_zeros(text, layout), "is an id that was rounded as a number"
    return _with_leading_zeros(text, layout) if column in layout.ids else text, None


def _with_leading_zeros(text: str, layout: Layout) -> str:
    if not (digits := layout.id_digits):
        return text
    return f"if(regexp_contains({text}, r'^[0-9]{{{digits - 3},{digits - 1}}}$'), lpad({text}, {digits}, '0'), {text})"


def _time(cell: Cell, *, is_month: bool, month_first: bool) -> str:
    if cell.type == "TIMESTAMP":
        return cell.sql
    if cell.type in ("DATE", "DATETIME"):
        return f"timestamp({cell.sql})"
    formats = {r"\d{8}": "%Y%m%d", r"\d{4}/\d\d?/\d\d?": "%Y/%m/%d", r"\d{4}-\d\d-\d\dT\d\d:\d\dZ": "%Y-%m-%dT%H:%MZ"}
    formats |= {r"\d{6}": "%Y%m", r"\d{4}-\d\d": "%Y-%m"} if is_month else {}
    formats |= {r"\d\d?/\d\d?/\d{4}": "%m/%d/%Y"} if month_first else {}
    spelled = " ".join(
        f"when regexp_contains({cell.text}, r'^{pattern}$') then safe.parse_timestamp('{form}', {cell.text})"
        for pattern, form in formats.items()
    )
    return f"case {spelled} else safe_cast({cell.text} as timestamp) end"
