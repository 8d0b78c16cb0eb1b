import json
from decimal import Decimal

import duckdb
import pytest

from billing_assets.ingest.raw_table import DUCKDB_TYPES
from billing_assets.ingest.reading import conform, limits, recognise
from billing_assets.ingest.vendors import layouts

GCP_ROW = {
    "billing_account_id": "01A",
    "usage_start_time": "2026-03-01 02:00:00 UTC",
    "cost": "0.1",
    "currency": "EUR",
    "invoice": {"month": "202602"},
    "project": {"id": "shop", "labels": [{"key": "app", "value": "loses"}, {"key": "env", "value": "prod"}]},
    "labels": [{"key": "app", "value": "web"}],
    "credits": [{"amount": -0.05, "type": "PROMOTION"}],
}
GCP_COLUMNS = "project_id, invoice_month::varchar, cost, all_labels, credits"
GCP_CONFORMED = (
    "shop",
    "2026-02-01",
    Decimal("0.1"),
    '{"app":"web","env":"prod"}',
    '[{"amount":"-0.050000000","type":"PROMOTION"}]',
)
CUR = """select 11111111111 as line_item_usage_account_id, 'Usage' as line_item_line_item_type,
    timestamptz '2026-03-01 23:00:00-08' as line_item_usage_start_date, cost::double as line_item_unblended_cost,
    map {'product_name': 'EC2', 'region': 'eu-west-1'} as product, map {'user_app': 'web'} as resource_tags,
    map {'resourceTags/app': 'loses', 'resourceTags/env': 'prod'} as tags
    from unnest(%s) as costs(cost)"""


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        json_lines(GCP_ROW),
        "\ufeff" + json_lines(GCP_ROW),
        json.dumps([GCP_ROW], indent=1),
        json.dumps(GCP_ROW, indent=1),
    ],
    ids=["lines", "byte-order mark", "array", "one object"],
)
def test_nested_json_is_flattened(reader, content):
    assert reader.rows(content, GCP_COLUMNS) == [GCP_CONFORMED]


def test_parquet_structs_read_as_json_does(reader):
    content = reader.parquet(f"from '{reader.write(json_lines(GCP_ROW), 'rows.jsonl')}'")
    assert reader.rows(content, GCP_COLUMNS) == [GCP_CONFORMED]


def test_dotted_csv_columns_read_as_json_does(reader):
    rows = reader.write(json_lines(GCP_ROW), "rows.jsonl")
    flat = reader.folder / "flat.csv"
    duckdb.connect().sql(f"""select billing_account_id, usage_start_time, cost, currency, project.id as "project.id",
        invoice.month as "invoice.month", to_json(project.labels) as "project.labels", to_json(labels) as labels,
        to_json(credits) as credits from '{rows}'""").write_csv(str(flat))
    assert reader.rows(flat.read_bytes(), GCP_COLUMNS) == [GCP_CONFORMED]


def test_a_field_that_only_a_late_row_has_is_read(reader):
    content = json_lines(*[GCP_ROW] * 500, GCP_ROW | {"costAtList": 7})
    assert reader.rows(content, "cost_at_list")[-1] == (7,)


def test_parquet_maps_doubles_and_numeric_ids(reader):
    content = reader.parquet(CUR % "['123456789012.1', '0.0000000015', '-0.1']")
    costs = [cost for (cost,) in reader.rows(content, "line_item_unblended_cost")]
    assert costs == [Decimal("123456789012.1"), Decimal("0.000000002"), Decimal("-0.1")]
    assert reader.rows(content, "source_row, scope, usage_date::varchar, product_region, resource_tags")[0] == (
        1,
        "011111111111|2026-03-01",
        "2026-03-02",
        "eu-west-1",
        '{"app":"web","env":"prod"}',
    )


def test_a_column_of_the_file_cannot_stand_in_for_the_row_number(reader):
    content = reader.parquet(f"select *, 77 as file_row_number from ({CUR % [1, 2]})")
    assert reader.column(content, "source_row") == ["1", "2"]


def test_nan_in_parquet_is_refused_by_row(reader):
    assert 'row 2: line_item_unblended_cost is "nan"' in reader.refusal(reader.parquet(CUR % "['1', 'nan']"))


def test_cut_off_parquet_is_refused(reader):
    assert "cut off" in reader.refusal(reader.parquet(CUR % "[1]")[:-20])


def test_rows_of_a_document_have_their_buckets_fields_on_every_page(reader):
    pages = [{"data": [{"starting_at": f"2026-03-0{day}", "results": [{"amount": "5"}] * day}]} for day in (1, 2)]
    assert reader.column(json_lines(*pages), "usage_date") == ["2026-03-01", "2026-03-02", "2026-03-02"]


@pytest.mark.parametrize("reply", [{"usageItems": []}, {"data": [{"starting_at": "2026-03-01", "results": []}]}])
def test_a_reply_without_charges_has_no_rows(reader, reply):
    assert reader.rows(json.dumps(reply), "*") == []


MANY = json_lines(*[GCP_ROW] * 300)
BROKEN = {
    "cut-off line": (MANY[:-30], "line 300: the JSON is broken"),
    "cut-off document": (json.dumps([GCP_ROW], indent=1)[:-2], "the JSON is broken"),
    "bad value": (MANY + "\n" + json_lines(GCP_ROW | {"cost": "x"}), 'line 302: cost is "x"'),
    "another kind of row": (MANY + json_lines({"name": "x"}), "line 301: usage_start_time is empty"),
    "bad credit": (json_lines(GCP_ROW | {"credits": [{"amount": "x"}]}), "line 1: credits is"),
    "credit without an amount": (json_lines(GCP_ROW | {"credits": [{"type": "x"}]}), "line 1: credits is"),
    "credits as a number": (json_lines(GCP_ROW | {"credits": -5}), 'line 1: credits is "-5"'),
    "joined credits": ("billing_account_id,usage_start_time,cost,currency,credits.amount\n", "spread over columns"),
    "unknown": ('{"name": "x"}', "(name)"),
    "endless nesting": ('{"a":' * 100_000, "nested too deeply"),
}


@pytest.mark.parametrize(("content", "says"), BROKEN.values(), ids=BROKEN)
def test_broken_nested_rows_are_refused(reader, content, says):
    assert says in reader.refusal(content, "bill.json")


def test_the_document_limit_spares_json_lines(reader, monkeypatch):
    monkeypatch.setattr(limits, "JSON_DOCUMENT_BYTES", 100)
    assert "Save it as JSON Lines" in reader.refusal(json.dumps([GCP_ROW]))
    assert len(reader.rows(json_lines(GCP_ROW), "*")) == 1


@pytest.mark.parametrize("layout", [layout for layout in layouts() if not layout.file_name], ids=lambda it: it.name)
def test_each_layout_is_known_by_its_own_columns_and_fills_its_table(reader, layout):
    names = [name for column in layout.table.columns for name in layout.sources_of(column)[:1]]
    names += [mark for mark in layout.signature if isinstance(mark, str)]
    unique = {name.lower().replace("_", ""): name for name in names}
    (export,) = recognise(reader.write(",".join(unique.values())))
    assert export.layout is layout
    conform(export, "part", reader.target)
    written = duckdb.connect().read_parquet(str(reader.target))
    expected = [(name, duckdb.sqltype(DUCKDB_TYPES[kind])) for name, kind in layout.table.all_columns.items()]
    hashes = [(name, duckdb.sqltype("ubigint")) for name in ("text_key", "row_hash")]
    assert list(zip(written.columns, written.types, strict=True)) == [*expected, *hashes]
