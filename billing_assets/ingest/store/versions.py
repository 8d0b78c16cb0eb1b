"""Digests of the code that wrote the store. Where they differ from today's, the work is done again."""

import hashlib
import json
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path

import duckdb

from billing_assets.ingest.store.records import Catalog, TableCopy, digest
from billing_assets.ingest.vendors import layouts, raw_tables

_READER = (
    "reading/**/*",
    "../spreadsheets/**/*",
    "layout.py",
    "raw_table.py",
    "delivery_rules.py",
    "../engine.py",
    "store/summaries.py",
    "store/sql/summarise_part.sql",
)
_RULES = ("store/**/*",)


def is_outdated(catalog: Catalog) -> bool:
    if not catalog.parts and not catalog.copies:
        return False
    readers = reader_digests()
    return (
        catalog.decided_by != rules_digest()
        or any(part.reader != readers[part.table] for part in catalog.parts.values())
        or any(copy.reader != copy_reader_digest(copy) for copy in catalog.copies.values())
    )


@cache
def reader_digests() -> dict[str, str]:
    """By raw table, all that decides a file's rows and slices. DuckDB is part of it: its hashes may change."""
    shared = (_code_digest(_READER), duckdb.__version__)
    return {
        name: digest(shared, json.dumps([each for each in layouts() if each.table.name == name], default=_facts))[:16]
        for name in raw_tables()
    }


def copy_reader_digest(copy: TableCopy) -> str:
    return digest([reader_digests()[table] for table in copy.raw_tables])[:16]


@cache
def rules_digest() -> str:
    """Of the code that decides which deliveries count."""
    return _code_digest(_RULES)[:16]


def _code_digest(patterns: tuple[str, ...]) -> str:
    ingest = Path(__file__).parents[1]
    paths = sorted(path for pattern in patterns for path in ingest.glob(pattern) if path.suffix in (".py", ".sql"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _facts(value: object) -> object:
    """The same in every process, which a set's order is not."""
    if is_dataclass(value):
        return vars(value)
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else str(value)
