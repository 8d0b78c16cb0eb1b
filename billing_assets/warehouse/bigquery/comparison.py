"""Whether two engines built the same table."""

import json
from collections import Counter
from typing import Any

from billing_assets.warehouse.interface import Result

_JSON_COLUMNS = ("labels", "tags_flat", "Tags")  # BigQuery sorts the keys
_ENGINE_OWN = ("subject_key", "text_hint", "text_key")  # hashes, which each engine takes in its own way
DIFFERS_BY_ENGINE = "differs_by_engine"  # in the meta of a model that each engine lays out in its own way


def difference(duckdb: Result, bigquery: Result) -> str | None:
    """None if they hold the same rows, in any order. Money is compared exactly."""
    if duckdb.columns != bigquery.columns:
        return f"DuckDB has the columns {duckdb.columns}, and BigQuery {bigquery.columns}."
    expected, actual = _rows(duckdb), _rows(bigquery)
    if expected == actual:
        return None
    sides = {"DuckDB": expected - actual, "BigQuery": actual - expected}
    return "\n".join(
        f"Only {engine} has {rows.total()} of the rows, such as {dict(min(rows, key=str))}."
        for engine, rows in sides.items()
        if rows
    )


def _rows(result: Result) -> Counter[tuple[tuple[str, Any], ...]]:
    return Counter(
        tuple((name, _comparable(name, value)) for name, value in record.items() if name not in _ENGINE_OWN)
        for record in result.records()
    )


def _comparable(name: str, value: Any) -> Any:
    if name in _JSON_COLUMNS and value is not None:
        return json.dumps(json.loads(value), sort_keys=True)
    return round(value, 9) if isinstance(value, float) else value
