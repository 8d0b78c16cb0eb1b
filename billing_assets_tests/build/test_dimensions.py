"""One workspace whose dimensions change, from the tables to explain and preview."""

import duckdb
import pytest

from billing_assets.build import history
from billing_assets.build.staleness import Staleness
from billing_assets.warehouse import open_warehouse
from billing_assets.workspace.settings.dimensions import COLUMN_PREFIXES, taken_columns
from billing_assets_tests.answers.test_explain import table_rows
from billing_assets_tests.support import Site, as_csv, cur_line

RULES = """\
rule_id,priority,vendor,match_field,match_operator,match_pattern,assigned_order,assigned_owner,fallback,assigned_org_unit_id
tenants,10,aws,resource_id,regex,tenant-([a-z]+)-.*,{1},,
tenants,,,labels.team,missing,,,,
rest,20,aws,service,,AmazonEC2,other,{labels.lead},yes
units,30,aws,labels.team,,%,,,,{labels.team}
"""
BY_ORDER = 'select "order", sum(cost_usd) from billing_marts.{} group by 1 order by 1'


@pytest.fixture(scope="module")
def declared(tmp_path_factory):
    """On each of two days: 1 USD for a tenant, 10 with tags, and 100 with neither."""
    site = Site.create(tmp_path_factory.mktemp("dimensions"))
    items = [("Tenant-Acme-1", 1, None), ("tenant-beta-1", 10, {"team": "Pay", "order": "A"}), ("vm", 100, None)]
    days = ("2026-02-28", "2026-03-01")
    lines = [cur_line(day, cost, resource_id=name, tags=tags) for day in days for name, cost, tags in items]
    site.write("bill.csv", as_csv(lines))
    site.write("home/billing.toml", '[dimensions.order]\n[dimensions.sub_team]\ntag_keys = ["team"]')
    site.write("home/config/dim_cost_allocation_rules.csv", RULES)
    site.configure("dim_org_unit.csv", "Lab")
    site.billing("run", "bill.csv")
    return site


@pytest.mark.parametrize("mart", ["fct_cost_daily", "fct_cost_monthly", "mart_superset_cost_overview"])
def test_a_dimension_is_a_column_of_the_marts(declared, mart):
    assert declared.rows(BY_ORDER.format(mart)) == [("a", 20), ("acme", 2), ("other", 200)]


def test_a_budget_of_a_removed_dimension_is_refused_and_does_not_count_everything(declared, tmp_path):
    site = declared.copy_to(tmp_path)
    site.write("home/config/budgets.csv", "budget_id,amount_usd,Sub Team\nall,900,\npay,50,pay\n")
    site.write("home/billing.toml", "[dimensions.order]\n")
    assert 'budgets.csv, line 3: sub_team is "pay"' in site.billing("run", expect=2).stderr
    site.write("home/config/budgets.csv", "budget_id,amount_usd,Sub Team\nall,900,\n")
    assert Staleness.of(site.workspace, open_warehouse(site.workspace)).has_other_dimensions


def test_a_dimension_is_an_x_column_of_focus(declared):
    found = declared.rows("select x_SubTeam, sum(BilledCost) from billing_marts.focus_cost group by 1 order by 1")
    assert found == [("pay", 20), ("unknown", 202)]


def test_mapping_warns_of_a_captured_org_unit_that_is_not_known(declared):
    assert "the org unit Pay (20.00 USD) is not in config/dim_org_unit.csv" in declared.billing("status").stdout


def test_no_name_can_clash_with_a_column_that_stands_beside_the_dimensions(declared):
    beside = declared.rows(
        "select distinct column_name from information_schema.columns where table_name in "
        "(select table_name from information_schema.columns where column_name = 'sub_team')"
    )
    others = {name for (name,) in beside if "sub_team" not in name and "order" not in name.split("_")}
    assert {name for name in others if not name.startswith(COLUMN_PREFIXES)} - set(taken_columns()) == set()


def test_explain_shows_each_condition_and_each_dimensions_source(declared):
    rows = table_rows(declared.billing("explain", "--where", "order=ACME").stdout)
    condition = "resource_id matches the regex tenant-([a-z]+)-.* and labels.team is missing at aws"
    for row in [
        ["order", "acme", "rule tenants"],
        ["sub_team", "unknown", "the default"],
        ["tenants", "10", condition, "won order"],
        [
            "rest",
            "20",
            "service is AmazonEC2 at aws (fallback)",
            "lost order (would give other), found no value for owner",
        ],
    ]:
        assert row in rows
    assert ["order", "other", "fallback rule rest"] in table_rows(
        declared.billing("explain", "--resource", "vm").stdout
    )
    assert "Use resource_id" in declared.billing("explain", "--where", "tema=pay", expect=2).stderr


def test_preview_prices_dimensions_org_units_and_owners(declared):
    header = "rule_id,priority,vendor,match_field,match_pattern,assigned_order,assigned_org_unit_id,assigned_owner"
    declared.write("new.csv", f"{header}\nvm,1,aws,resource_id,vm,own,Lab,Kim")
    rows = table_rows(declared.billing("preview", "--rules", "new.csv").stdout)
    for row in [["other", "own"], ["unknown", "Lab"], ["(nobody)", "Kim"]]:
        assert [*row, "200.00"] in rows
    assert ["acme", "unknown", "2.00"] in rows


def test_history_finds_a_warehouse_that_has_lost_a_dimension(declared, tmp_path):
    site = declared.copy_to(tmp_path)
    workspace = site.workspace
    assert history.check(workspace, open_warehouse(workspace)) == []
    with duckdb.connect(site.home / "state/warehouse/billing.duckdb") as warehouse:
        warehouse.execute("alter table billing_attrib.int_attribution_decisions drop column sub_team")
    [finding] = history.check(workspace, open_warehouse(workspace))
    assert "sub_team" in finding.detail
    assert Staleness.of(workspace, open_warehouse(workspace)).needs_everything


@pytest.mark.slow
def test_a_renamed_dimension_reads_no_raw_and_a_block_keeps_the_last_good_numbers(declared, tmp_path):
    """Pounds have no rate. The built lines are marked, which reading raw again would undo."""
    site = declared.copy_to(tmp_path)
    with duckdb.connect(site.home / "state/warehouse/billing.duckdb") as warehouse:
        warehouse.execute("update billing_storage.fact_cost_line_items_rest set source_row = -1")
    site.write("home/billing.toml", '[dimensions.order]\n[dimensions.group]\ntag_keys = ["team"]')
    site.write("april.csv", as_csv([cur_line("2026-04-01", 500, tags={"team": "ops"}, currency_code="GBP")]))

    site.billing("run", "april.csv", expect=1)
    assert site.value("select sum(cost_usd) from billing_marts.fct_cost_daily where sub_team = 'pay'") == 20
    assert site.value("select sum(BilledCost) from billing_marts.focus_cost where x_SubTeam = 'pay'") == 20

    site.configure("fx_rates.csv", "GBP,2026-04,2")
    site.billing("run")
    expected = [("ops", 1000), ("pay", 20), ("unknown", 202)]
    assert (
        site.rows('select "group", sum(cost_usd) from billing_marts.fct_cost_daily group by 1 order by 1') == expected
    )
    assert (
        site.rows("select x_Group, sum(x_BilledCostInUsd) from billing_marts.focus_cost group by 1 order by 1")
        == expected
    )
    assert site.value("select count(*) from information_schema.columns where column_name like '%sub_team%'") == 0
    assert site.value("select count(*) from billing_norm.fact_cost_line_items where source_row = -1") == 6
