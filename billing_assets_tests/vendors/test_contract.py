"""What every vendor must keep to. A new module in bills/ is covered by itself."""

import json
import re
from dataclasses import astuple, fields
from datetime import date
from decimal import Decimal

import pytest

from billing_assets.ingest.vendors import modules
from billing_assets_tests.vendors.bills import DAYS, Total, all_bills

BILLS = all_bills()
AMOUNTS = [field.name for field in fields(Total) if field.name.startswith(("cost_", "credits"))]
TOTALS_SQL = f"""
    select vendor, account_id, currency, count(*), {", ".join(f"sum({name})" for name in AMOUNTS)}
    from billing_attrib.fact_cost_attributed
    group by vendor, account_id, currency
"""

every_bill = pytest.mark.parametrize("bill", BILLS.values(), ids=BILLS)


def totals_in(site):
    return {(row[0], row[1], row[2]): tuple(row[3:]) for row in site.rows(TOTALS_SQL)}


def totals_on_paper(bill):
    rows = map(astuple, bill.totals)
    return {row[:3]: tuple(None if amount is None else Decimal(amount) for amount in row[3:]) for row in rows}


def as_written(column, value):
    if column in ("labels", "tags_flat"):
        return {key: held for key, held in json.loads(value).items() if held is not None}
    return value.isoformat() if isinstance(value, date) else value


@pytest.fixture(scope="module")
def builds(billed):
    """The totals after a build from nothing, and after the same files and days once more."""
    first = totals_in(billed)
    billed.billing("run", "exports", "--from", DAYS[0], "--to", DAYS[1])
    return first, totals_in(billed)


@every_bill
def test_totals_are_those_on_paper_after_each_build(builds, bill):
    expected = totals_on_paper(bill)
    for built in builds:
        assert {account: built.get(account) for account in expected} == expected


def test_nothing_is_billed_beyond_the_paper_bills(builds):
    accounts = {account for bill in BILLS.values() for account in totals_on_paper(bill)}
    assert [set(built) for built in builds] == [accounts, accounts]


@every_bill
def test_lines_are_described_as_on_paper(billed, bill):
    for resource_id, expected in bill.lines.items():
        [row] = billed.rows(
            f"select {', '.join(expected)} from billing_attrib.fact_cost_attributed where resource_id = '{resource_id}'"
        )
        found = {column: as_written(column, value) for column, value in zip(expected, row, strict=True)}
        assert found == expected, resource_id


def test_every_vendor_has_a_bill_and_the_same_columns_and_types(billed):
    models = dict(
        billed.rows("""
            select table_name, string_agg(column_name || ' ' || data_type, ', ' order by ordinal_position)
            from information_schema.columns
            where table_schema = 'billing_norm' and regexp_full_match(table_name, 'int_.*_cost')
            group by table_name
        """)
    )
    assert set(models) == {f"int_{name}_cost" for name in BILLS}
    assert len(set(models.values())) == 1


def test_every_layout_module_has_a_bill():
    """Without models, its files would load and count for nothing."""
    assert {module.__name__.rpartition(".")[2] for module in modules()} == set(BILLS)


def test_raw_totals_equal_the_attributed_ones_exactly(billed):
    assert billed.rows("select distinct delta from billing_marts.cost_reconciliation_daily") == [(0,)]


@pytest.mark.parametrize("name", BILLS)
def test_each_line_keeps_the_text_that_its_model_gave_it(billed, name):
    """The fact stores text once per subject, and must give each line its own back."""
    columns = """
        source_file, source_row, vendor, service_family, sku, region, resource_id, usage_unit, charge_type, currency,
        pricing_model, commitment_id, commitment_status, labels::varchar, coalesce(tags_flat::varchar, '{}')
    """
    given = f"select {columns} from billing_norm.int_{name}_cost"
    kept = f"select {columns} from billing_norm.fact_cost_line_items"
    assert billed.rows(given)
    assert billed.rows(f"{given} except all {kept}") == []


def test_every_line_leads_back_to_its_row(billed):
    assert billed.rows("select vendor from billing_norm.fact_cost_line_items where source_line_item_id is null") == []


@pytest.mark.parametrize("name", BILLS)
def test_the_manual_lists_each_vendors_labels(billed, pytestconfig, name):
    table = (pytestconfig.rootpath / "docs/vendors.md").read_text(encoding="utf-8").partition("## Labels")[2]
    row = "".join(line for line in table.splitlines() if line.lower().startswith(f"| {name} "))
    keys = billed.rows(f"select distinct unnest(json_keys(labels)) from billing_norm.int_{name}_cost")
    assert {key for (key,) in keys} == {"account_id", *re.findall(r"`(\w+)`", row)}
