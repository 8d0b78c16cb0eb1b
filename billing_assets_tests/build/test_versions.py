"""Only SQL and config that feed a table put its days out of date. The edits are made in the parsed manifest."""

import copy
from dataclasses import replace

import pytest

from billing_assets.build.inputs import read_inputs
from billing_assets.build.manifest import Manifest

FACT, BUDGETS = "model.dbt_billing.fact_cost_line_items", "model.dbt_billing.mart_budget_status"


def describe_everything(manifest):
    for node in manifest["nodes"].values():
        node["description"] = "Another text."
        node["config"]["meta"]["owner"] = "finance"
        for column in node["columns"].values():
            column["description"] = "Another text."


def edit_sql(name):
    return lambda manifest: manifest["nodes"][name].update(raw_code=manifest["nodes"][name]["raw_code"] + " limit 1")


def edit_macro(name):
    return lambda manifest: manifest["macros"][f"macro.dbt_billing.{name}"].update(macro_sql="edited")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (describe_everything, ""),
        (edit_sql(BUDGETS), "others"),
        (edit_sql(FACT), "history"),
        (edit_sql("model.dbt_billing.int_rule_matches"), "history"),
        (edit_macro("duckdb__matches_pattern"), "history"),
        (edit_macro("materialization_window_duckdb"), "history"),
        (edit_macro("window_ranges"), "history"),
        (lambda manifest: manifest["nodes"][FACT]["config"].update({"post-hook": [{"sql": "select 1"}]}), "history"),
        (lambda manifest: manifest["nodes"]["seed.dbt_billing.service_catalogue"].update(checksum="x"), "history"),
    ],
)
def test_what_an_edit_puts_out_of_date(site, edit, expected):
    before = read_inputs(site.workspace)
    document = copy.deepcopy({**before.manifest.document, "docs": {}, "disabled": {}})
    edit(document)
    after = replace(before, manifest=Manifest(document, before.manifest.variables))
    changed = "history" if after.models != before.models else "others" * (after.other_models != before.other_models)
    assert changed == expected
