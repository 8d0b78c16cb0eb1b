"""The record of which rows count. A slice is the rows of one part, day and scope."""

from billing_assets.ingest.raw_table import Kind

WINNING_SLICE_COLUMNS: dict[str, Kind] = {
    "raw_table": Kind.TEXT,
    "part_id": Kind.TEXT,
    "usage_date": Kind.DATE,
    "scope": Kind.TEXT,
    "vendor": Kind.TEXT,
    "account_id": Kind.TEXT,
    "payer_account_id": Kind.TEXT,
    "billing_period": Kind.DATE,
    "division": Kind.TEXT,
    "variant": Kind.TEXT,
    "delivery_id": Kind.TEXT,
    "source_file": Kind.TEXT,
    "loaded_at": Kind.TIMESTAMP,
}
