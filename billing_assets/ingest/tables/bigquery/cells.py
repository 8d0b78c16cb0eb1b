"""GoogleSQL that reads one value of a table, whatever its type there. Each gives null for what it cannot read.

The spellings are those of reading/values.sql, less the ones that only a whole column can settle: a table is read
one partition at a time. So there is no decimal comma here, since 1.200 in another partition would be read as 1.2.
"""

import json
from dataclasses import dataclass

from google.cloud.bigquery import SchemaField

from billing_assets.ingest.layout import Layout
from billing_assets.ingest.raw_table import Kind
from billing_assets.ingest.reading.header import fold
from billing_assets.ingest.reading.values import NUMBERS, TIMES
from billing_assets.spreadsheets.styles import CURRENCY_SYMBOLS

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

# Patterns of a day's spellings, each with its format once the marks in it are spaces. The first to match is taken.
_DAY_IN_WORDS = (
    r"trim(regexp_replace(regexp_replace(day, r'^(\d{4})(\d\d)(\d\d)?$', r'\1 \2 \3'), r'[-/., 年月日]+', ' '))"
)
_OVER_12 = r"(?:1[3-9]|[23]\d)"
_MONTHS = {
    r"\d{6}|\d{4}[-/]\d\d?": "%Y %m",
    r"\d\d?/\d{4}": "%m %Y",
    r"[A-Za-z]{3}-\d\d": "%b %y",
    r"[A-Za-z]+ \d{4}": "%B %Y",
}
_DAYS = {
    r"\d{8}|\d{4}[-/.年]\d\d?[-/.月]\d\d?日?": "%Y %m %d",
    r"\d\d?[- ][A-Za-z]+[- ]\d{4}": "%d %B %Y",
    r"[A-Za-z]+ \d\d?,? \d{4}": "%B %d %Y",
    r"\d\d?-[A-Za-z]{3}-\d\d": "%d %b %y",
}
_VENDORS_SLASHES = {r"\d\d?/\d\d?/\d{4}": "%m %d %Y", r"\d\d?/\d\d?/\d\d": "%m %d %y"}
_DOTS = {r"\d\d?\. ?\d\d?\. ?\d{4}": "%d %m %Y"}
_SAME_TWICE = "|".join(f"0?{number}[-/.]0?{number}" for number in range(1, 13))
_ONE_READING = {
    rf"(?:{_OVER_12}[-/.]\d\d?|{_SAME_TWICE})[-/.]\d{{4}}": "%d %m %Y",
    rf"\d\d?[-/.]{_OVER_12}[-/.]\d{{4}}": "%m %d %Y",
    rf"\d\d?[-/]{_OVER_12}[-/]\d\d": "%m %d %y",
}
_CLOCK = r"(?i:(?:T|,? +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\pZ?(?:[AP]M)? ?(?:Z|UTC|GMT)?(?:[-+][01]\d(?::?[0-5]\d)?)?$)"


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
        if self.type == "STRING":
            return rf"nullif(trim(replace({self.sql}, '\u00a0', ' ')), '')"
        return f"cast({self.sql} as string)"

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
        key, value = (
            coalesce([found.text for spelling in (name, name.title()) if (found := item.member(spelling))])
            for name in ("key", "value")
        )
        listed = f"array(select {_ENTRY}({key}, {value}) from unnest({array}) as entry with offset as n order by n)"
        if self.items("entry"):
            return listed
        text = self.text
        # Azure leaves out the braces.
        braced = Cell(f"if(starts_with({text}, '\"'), concat('{{', {text}, '}}'), {text})", self.name).document
        athenas_map = rf"regexp_replace(regexp_extract({text}, r'(?s)^.(.*).$'), r', ([^,= ]+=)', '\x1f\\1')"
        listed_pairs = rf"replace(rtrim({text}, '; '), if(strpos({text}, ';') > 0, ';', ','), '\x1f')"
        not_a_pair = r"r'(^|\x1f)\s*(=|[^=\x1f]*(\x1f|$))'"
        return rf"""case
            when {text} is null then array<{_ENTRY}>[]
            when starts_with({text}, 'key:') then array(
                select {_ENTRY}(
                    regexp_replace(pair, r'(?s)\pZ+value:.*', ''), regexp_extract(pair, r'(?s)\pZ+value:(.*)')
                )
                from unnest(split(regexp_replace(rtrim(substr({text}, 5), '; '), r';\pZ*key:', '\x1f'), '\x1f')) as pair
                with offset as n order by n
            )
            when json_type({braced}) = 'array' then (
                select if(logical_or(key is null), null, ifnull(array_agg({_ENTRY}(key, value) order by n), []))
                from unnest({listed}) with offset as n
            )
            when json_type({braced}) = 'object' then array(
                select {_ENTRY}(name, {Cell(f"{braced}[name]", self.name, "JSON").text})
                from unnest(json_keys({braced}, 1)) as quoted
                cross join unnest([if(starts_with(quoted, '"'), json_value(quoted), quoted)]) as name
                order by name
            )
            when regexp_contains({text}, r'(?s)^\{{[^"=]+=.*\}}$') then {_pairs(athenas_map)}
            when regexp_contains({text}, r'^[^{{\["]') and not regexp_contains({listed_pairs}, {not_a_pair})
                then {_pairs(listed_pairs)}
        end"""


def _pairs(text: str) -> str:
    """Entries from `key=value` pairs with \\x1f between them."""
    return f"""array(
        select {_ENTRY}(trim(regexp_extract(pair, r'^[^=]*')), regexp_extract(pair, r'(?s)=(.*)'))
        from unnest(split({text}, '\\x1f')) as pair with offset as n order by n
    )"""


def filled(cell: Cell, layout: Layout) -> str:
    """The cell's text, unless that is how the vendor spells "no value"."""
    text = cell.text
    for spelling in layout.nulls:
        text = f"nullif({text}, {literal(spelling)})"
    return text


def read(cell: Cell, kind: Kind, column: str, layout: Layout, currency_sql: str = "'USD'") -> tuple[str, str | None]:
    """The value, and what is wrong with a cell that gives none."""
    if kind in NUMBERS:
        number = _number(cell, TYPES[kind], currency_sql)
        return f"round({number}, 15)" if kind is Kind.RATE else number, "is not a plain number"
    if kind in TIMES:
        time = _time(cell, is_month=column in layout.months, month_first=layout.month_first)
        return f"cast({time} as {TYPES[kind]})", "is not a date that can be read without doubt"
    text = filled(cell, layout)
    if kind is Kind.JSON:
        return f"if({cell.document} is null, nullif(to_json_string({text}), 'null'), nullif({text}, 'null'))", None
    if column in layout.currencies:
        return f"upper(regexp_extract({text}, r'^[A-Za-z]{{3}}$'))", "is not a currency code"
    if column not in layout.ids:
        return text, None
    if cell.type == "FLOAT64":
        text = f"if(abs({cell.sql}) < 1e15, cast(safe_cast({cell.sql} as int64) as string), null)"
    return _id(text, layout.id_digits), "is an id that was rounded as a number"


def _number(cell: Cell, target: str, currency_sql: str) -> str:
    # By way of its text, a float gives the digits that were meant and not its binary tail.
    plain = f"safe_cast({cell.text} as {target})"
    if cell.type != "STRING":
        return plain
    code = f"upper({currency_sql})"
    symbols = " ".join(f"when '{each}' then '{symbol}'" for each, symbol in CURRENCY_SYMBOLS.items())
    symbol = f"case {code} {symbols} else if(ends_with({code}, 'D'), '$', '') end"
    narrow = rf"translate({cell.sql}, '\u00a0\u202f−－．，０１２３４５６７８９', '  --.,0123456789')"
    bare = f"trim(replace(replace({narrow}, {code}, ''), {symbol}, ''))"
    signed = rf"regexp_replace({bare}, r'^\(\s*(.*?)\s*\)$|^([^-]*)-$|^-\s*(.*)$', r'-\1\2\3')"
    grouped = r"[1-9]\d{0,2}(?:(?:,\d{2,3})+,\d{3}|(?:[ \x27’]\d{3})+)(?:\.\d+)?|[1-9]\d{0,2},\d{3}\.\d+"
    number = rf"regexp_extract({signed}, r'^[-+]?(?:{grouped}|[\d.]+(?:[eE][-+]?\d+)?)$')"
    return rf"coalesce({plain}, safe_cast(regexp_replace({number}, r'[, \x27’]', '') as {target}))"


def _id(text: str, digits: int | None) -> str:
    grouped = rf"regexp_contains({text}, r'^\d{{1,3}}(,\d{{3}})+(\.00?)?$')"
    if digits:
        grouped += rf" or (length({text}) > {digits} and regexp_contains({text}, r'^\d+([-.\pZ]\d{{3,4}}){{2,}}$'))"
    found = rf"""case
        when regexp_contains({text}, r'^\d([.,]\d+[eE]\+?|[eE]\+)\d+$') then null
        when {grouped} then regexp_replace({text}, r'\.00?$|\D', '')
        else regexp_replace({text}, r'^(\d+)[.,]0+$|^="(\d+)"$|^\x27(\d+)$', r'\1\2\3')
    end"""
    if not digits:
        return found
    short = rf"regexp_extract({found}, r'^\d{{{digits - 3},{digits - 1}}}$')"
    return f"coalesce(lpad({short}, {digits}, '0'), {found})"


def _time(cell: Cell, *, is_month: bool, month_first: bool) -> str:
    if cell.type == "TIMESTAMP":
        return cell.sql
    if cell.type in ("DATE", "DATETIME"):
        return f"timestamp({cell.sql})"
    formats = {**(_MONTHS if is_month else {}), **_DAYS, **(_VENDORS_SLASHES if month_first else _DOTS), **_ONE_READING}
    days = " ".join(
        f"when regexp_contains(day, r'^(?:{pattern})$') then safe.parse_timestamp('{form}', words)"
        for pattern, form in formats.items()
    )
    clock = r"regexp_replace(ifnull(regexp_extract(clock, r'^[\d:.]+[APM]*'), '0:00'), r'^(\d+:\d+)(.M)?$', r'\1:00\2')"
    time = f"coalesce(format_timestamp('%H:%M:%S', safe.parse_timestamp('%I:%M:%S%p', {clock})), {clock})"
    offset = r"regexp_replace(ifnull(regexp_extract(clock, r'[-+][\d:]+$'), '+00'), r'(\d\d)(\d\d)$', r'\1:\2')"
    # A one-item array names its item, so that the SQL for it is written once.
    spelled = rf"""(
        select safe_cast(concat(format_timestamp('%Y-%m-%d ', case {days} end), {time}, {offset}) as timestamp)
        from
            unnest([regexp_replace({cell.text}, r'{_CLOCK}', '')]) as day,
            unnest([{_DAY_IN_WORDS}]) as words,
            unnest([upper(regexp_replace(regexp_extract({cell.text}, r'{_CLOCK}'), r'^[Tt,]|\pZ', ''))]) as clock
    )"""
    is_iso = rf"regexp_contains({cell.text}, r'^\d{{4}}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d{{1,6}})?(Z| UTC)?)?$')"
    return f"if({is_iso}, safe_cast({cell.text} as timestamp), {spelled})"
