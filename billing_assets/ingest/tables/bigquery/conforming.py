"""The SELECT that gives a BigQuery table its raw table's columns, from its schema and its layout."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations

import sqlglot
from google.cloud.bigquery import SchemaField
from sqlglot import exp

from billing_assets.ingest.layout import Tags, options
from billing_assets.ingest.raw_table import Kind, RawTable
from billing_assets.ingest.reading.header import given_value
from billing_assets.ingest.reading.values import UNREADABLE_TAGS, largest
from billing_assets.ingest.tables.bigquery.cells import TYPES, Cell, coalesce, filled, identifier, literal, read
from billing_assets.ingest.tables.recognition import Bill


@cache
def in_googlesql(duckdb_sql: str) -> str:
    """A raw table says once how its day, account and scope follow from its columns."""

    def without_concat_ws(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.ConcatWs):
            return node
        separator, *values = node.expressions
        texts = exp.Array(expressions=[exp.cast(value, "text") for value in values])
        return exp.ArrayToString(this=texts, expression=separator)

    return sqlglot.parse_one(duckdb_sql, read="duckdb").transform(without_concat_ws).sql("bigquery")


def row_hash_sql(table: RawTable) -> str:
    return f"farm_fingerprint(to_json_string(struct({', '.join(table.columns)})))"


class Conformed:
    def __init__(self, bill: Bill, schema: Sequence[SchemaField]) -> None:
        self._bill, self._layout = bill, bill.layout
        self._cells = [Cell.of(field) for field in schema]
        self._faults: list[str] = []
        currencies = [cell.text for column in self._layout.currencies[:1] for cell in self._sources(column)]
        self._currency_sql = coalesce([*currencies, "'USD'"])
        self.values = {
            column: f"cast({self._column(column, kind)} as {TYPES[kind]})"
            for column, kind in self._layout.table.columns.items()
        }
        for columns in map(options, self._layout.required):
            names = " or ".join(cell.name for column in columns for cell in self._sources(column)) or columns[0]
            self._check(f"{coalesce([self.values[column] for column in columns])} is null", names, None, "is empty")

    def select(self, key: str, where: str) -> str:
        """Besides the raw table's columns: source_table, piece, usage_date, scope, row_hash and fault."""
        table, name = self._layout.table, self._bill.table
        values = ",\n".join(f"{sql} as {column}" for column, sql in self.values.items())
        day, faults = in_googlesql(table.usage_date_sql), "\n".join(self._faults)
        return f"""
            select
                * except (fault),
                {day} as usage_date,
                {in_googlesql(table.scope_sql)} as scope,
                {row_hash_sql(table)} as row_hash,
                coalesce(fault, if(
                    {day} between date '2000-01-01' and date '2099-12-31',
                    null,
                    concat('the day is ', cast({day} as string), ', which is not from 2000 to 2099')
                )) as fault
            from (
                select {literal(name)} as source_table, {key} as piece, {values}, case {faults} end as fault
                from {identifier(name)} as source
                where {where}
            )
        """

    def _check(self, failed: str, name: str, text: str | None, fault: str) -> None:
        message = literal(f"{name} {fault}")
        if text:
            before, after = literal(f'{name} is "'), literal(f'", which {fault}')
            message = f"concat({before}, substr({text}, 1, 80), {after})"
        self._faults.append(f"when {failed} then {message}")

    def _sources(self, column: str) -> list[Cell]:
        return self._find(self._layout.sources_of(column))

    def _find(self, names: Sequence[str]) -> list[Cell]:
        cells = {}
        for position, keys in (place for name in names for place in self._bill.header.find_all(name)):
            cell: Cell | None = self._cells[position]
            for key in keys:
                cell = cell and cell.member(key)
            if cell:
                cells[cell.sql] = cell
        return list(cells.values())

    def _column(self, column: str, kind: Kind) -> str:
        cells = self._sources(column)
        for twins in (pair for name in self._layout.sources_of(column) for pair in combinations(self._find([name]), 2)):
            first, second = (cell.text if kind is Kind.JSON else self._value(cell, kind, column) for cell in twins)
            self._check(f"{first} != {second}", twins[0].name, twins[0].text, f"differs from {twins[1].name}")
        if given := given_value(self._layout, column, self._bill.header.source):
            cells.append(Cell(literal(given), column))
        if column in self._layout.tags:
            return self._tags(cells, self._layout.tags[column])
        if column in self._layout.lists:
            return coalesce([self._list(cell, self._layout.lists[column]) for cell in cells])
        return coalesce([self._value(cell, kind, column) for cell in cells])

    def _value(self, cell: Cell, kind: Kind, column: str) -> str:
        value, fault = read(cell, kind, column, self._layout, self._currency_sql)
        if fault:
            self._check(f"{value} is null and {filled(cell, self._layout)} is not null", cell.name, cell.text, fault)
        if kind is Kind.MONEY:
            limit = largest(self._layout, column)
            fault = f"is not below the limit of {limit:,}"
            self._check(f"abs({value}) >= numeric '{limit}'", cell.name, cell.text, fault)
        return value

    def _tags(self, cells: list[Cell], tags: Tags) -> str:
        arrays = [
            f"ifnull({cell.entries}, [struct({literal(UNREADABLE_TAGS)} as key, {cell.text} as value)])"
            for cell in cells
        ]
        in_columns = [
            f"({literal(cell.name[found.end() :])}, {cell.text})"
            for cell in self._cells
            if tags.column_prefix and (found := re.match(tags.column_prefix, cell.name, re.IGNORECASE))
        ]
        arrays += [f"array<struct<key string, value string>>[{', '.join(in_columns)}]"] if in_columns else []
        if not arrays:
            return "null"
        key = f"regexp_replace(key, {literal(f'(?i)^(?:{tags.key_prefix})')}, '')" if tags.key_prefix else "key"
        same_key = "lower(replace(replace(spelling, '_', ''), '-', ''))" if tags.layered else "spelling"
        return f"""(
            select concat('{{', string_agg(to_json_string(name) || ':' || to_json_string(text), ',' order by n), '}}')
            from (
                select
                    array_agg(spelling order by n limit 1)[offset(0)] as name,
                    array_agg(text order by n limit 1)[offset(0)] as text,
                    min(n) as n
                from (
                    select {key} as spelling, trim(value) as text, n
                    from unnest(array_concat({", ".join(arrays)})) with offset as n
                )
                where spelling != '' and text != ''
                group by {same_key}
            )
        )"""

    def _list(self, cell: Cell, fields: Mapping[str, Kind]) -> str:
        array, item = cell.items_or_json("item")
        members, unread = [], ["false"]
        for name, kind in fields.items():
            value, _ = read(item.member(name) or Cell("cast(null as string)", name), kind, name, self._layout)
            members.append(f"cast({value} as string) as {name}")
            unread += [f"{value} is null"] if kind is Kind.MONEY else []  # it must not count as 0
        failed = f"exists(select 1 from unnest({array}) as item where {' or '.join(unread)})"
        if not cell.items("item"):
            failed += f" or ({array} is null and {cell.text} is not null)"
        self._check(failed, cell.name, cell.text, f"is not an array of objects with a readable {', '.join(fields)}")
        listed = (
            f"array(select as struct {', '.join(members)} from unnest({array}) as item with offset as n order by n)"
        )
        return f"nullif(to_json_string({listed}), '[]')"
