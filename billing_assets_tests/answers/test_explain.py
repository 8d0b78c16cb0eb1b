import re

import pytest

from billing_assets_tests.support import edited_project


def table_rows(output):
    return [re.split(r"\s{2,}", line.strip()) for line in output.splitlines()]


def test_each_field_says_what_decided_it_and_which_rules_lost(built):
    ran = built.billing("explain", "--resource", "DB-1", "--day", "2026-03-17")
    assert "110.00 USD in 1 line, 2026-03-17" in ran.stdout
    assert re.search(r"Source: .*cur\.csv", ran.stdout)
    assert "labels.line_item_type: Usage" in ran.stdout
    assert "labels.description" not in ran.stdout
    assert ran.stderr == ""
    rows = table_rows(ran.stdout)
    for row in [
        ["env", "dev", "rule all-rds"],
        ["app", "api", "rule databases"],
        ["attributed_service", "Database", "rule all-rds"],
        ["owner", "shop-lead", "the account map, or its org unit"],
        ["org_unit_id", "shop", "the account map"],
    ]:
        assert row in rows
    assert {row[0]: row[3] for row in rows if len(row) == 4 and row[1].isdigit()} == {
        "expired": "not in effect on these days",
        "databases": "won app",
        "all-rds": "won env, lost app (would give web), won attributed_service",
        "the-rest": "lost app (would give misc)",
    }


@pytest.mark.parametrize(
    ("filters", "row"),
    [
        (["--resource", "vm-1"], ["app", "web", "its tag"]),
        (["--resource", "vm-1"], ["owner", "ana", "its tag"]),
        (["--service", "%sns", "--env", "prod"], ["app", "misc", "catch-all the-rest"]),
        (["--vendor", "resend", "--account", "unknown"], ["env", "shared", "the default"]),
        (["--app", "pool", "--from", "2026-01-01"], ["by-use", "by_spend", "web", "15.00"]),
    ],
)
def test_other_sources_and_splits_are_named(built, filters, row):
    assert row in table_rows(built.billing("explain", *filters).stdout)


def test_output_is_bounded_and_starts_with_the_largest(built):
    output = built.billing("explain", "--day", "2026-03-04", "--limit", "2").stdout
    assert re.findall("== (.*) ==", output) == ["vm-2", "function"]
    assert "7 groups of charges match, with 629.00 USD in all." in output


def test_a_filter_is_a_value_and_never_sql(built):
    assert "No charges match" in built.billing("explain", "--resource", "x' or '1' = '1 @app {{ 1 }}").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "No charges were named"),
        (["--day", "03/04/2026"], "is not a day"),
        (["--from", "2026-03-02", "--to", "2026-03-01"], "Swap them"),
        (["--day", "2026-03-02", "--to", "2026-03-03"], "Use one or the other"),
        (["--resource", "db-1"], "Nothing is built yet"),
    ],
)
def test_what_cannot_be_answered_is_refused(site, arguments, message):
    assert message in site.billing("explain", *arguments, expect=2).output


def test_a_fault_in_an_edited_project_is_named(built, tmp_path, monkeypatch):
    project = edited_project(tmp_path / "dbt", "int_subjects.sql", lambda sql: sql + "{{ ref('misspelt') }}")
    monkeypatch.setenv("BILLING_DBT_PROJECT", str(project))
    assert "'misspelt' which was not found" in built.billing("explain", "--resource", "db-1", expect=2).stderr
