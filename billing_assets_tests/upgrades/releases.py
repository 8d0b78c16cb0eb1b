"""Stands in for a later release, whose AWS layout or reader differs."""

from dataclasses import replace

import pytest

from billing_assets.ingest.raw_table import Kind
from billing_assets.ingest.store import versions
from billing_assets.ingest.vendors import aws


@pytest.fixture
def release(monkeypatch):
    """`release(new_column=..., **layout_fields)`. With neither, only the reader's comments have changed."""

    def install(new_column=None, **fields):
        [table] = aws.TABLES
        if new_column:
            table = replace(table, columns={new_column: Kind.TEXT, **table.columns})
        monkeypatch.setattr(aws, "TABLES", (table,))
        monkeypatch.setattr(aws, "LAYOUTS", tuple(replace(each, table=table, **fields) for each in aws.LAYOUTS))
        monkeypatch.setattr(versions, "_READER", (*versions._READER, "layout.py"))
        versions.reader_digests.cache_clear()

    yield install
    versions.reader_digests.cache_clear()
