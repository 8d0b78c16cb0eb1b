"""Types and values, between Python, Arrow and BigQuery."""

import json
from collections.abc import Mapping
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa
from google.cloud import bigquery

# Without a zone, BigQuery may take a Parquet timestamp for a DATETIME.
_ARROW_TYPES = {
    "varchar": pa.string(),
    "decimal(38, 9)": pa.decimal128(38, 9),
    "decimal(28, 15)": pa.decimal128(28, 15),
    "bigint": pa.int64(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us", "UTC"),
}
_COLUMN_TYPES = {
    pa.string(): "STRING",
    pa.decimal128(38, 9): "NUMERIC",
    pa.decimal128(28, 15): "BIGNUMERIC",
    pa.int64(): "INT64",
    pa.float64(): "FLOAT64",
    pa.bool_(): "BOOL",
    pa.date32(): "DATE",
    pa.timestamp("us", "UTC"): "TIMESTAMP",
}
_PARAMETER_TYPES = {
    bool: "BOOL",
    int: "INT64",
    float: "FLOAT64",
    Decimal: "NUMERIC",
    date: "DATE",
    datetime: "TIMESTAMP",
}


def arrow_schema(columns: Mapping[str, str]) -> pa.Schema:
    return pa.schema({name: _ARROW_TYPES[kind] for name, kind in columns.items()})


def bigquery_schema(schema: pa.Schema) -> list[bigquery.SchemaField]:
    return [bigquery.SchemaField(field.name, _COLUMN_TYPES[field.type]) for field in schema]


def as_parameter(name: str, value: Any) -> bigquery.ScalarQueryParameter | bigquery.ArrayQueryParameter:
    """None goes as a STRING, which BigQuery also takes where it expects a date."""
    if isinstance(value, list | tuple):
        return bigquery.ArrayQueryParameter(name, _parameter_type(next(iter(value), None)), list(value))
    return bigquery.ScalarQueryParameter(name, _parameter_type(value), value)


def _parameter_type(value: object) -> str:
    return _PARAMETER_TYPES.get(type(value), "STRING")


def as_from_duckdb(value: Any, column_type: str) -> Any:
    """JSON is text, and a timestamp is in UTC with no zone."""
    if value is not None and column_type == "JSON":
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    return value
