"""Lines that are alike share a subject, and no others do."""

from billing_assets_tests.support import LOOKALIKES, as_csv, cur_line, edited_project


def test_resources_with_similar_names_keep_their_own_owners(built):
    one, other = LOOKALIKES
    lines = [cur_line("2026-04-01", 1, resource_id=one), cur_line("2026-04-01", 2, resource_id=other)]
    built.write("april.csv", as_csv(lines))
    built.configure(
        "dim_cost_allocation_rules.csv", f"a,1,aws,resource_id,{one},,web,,,", f"b,1,aws,resource_id,{other},,api,,,"
    )

    built.billing("run", "april.csv")

    owners = "select resource_id, app, cost_usd from billing_marts.fct_cost_daily where usage_date = '2026-04-01'"
    assert sorted(built.rows(owners)) == [(one, "web", 1), (other, "api", 2)]


def test_a_subject_is_stored_while_any_day_has_a_line_of_it(built):
    stored = "select resource_id from billing.billing_storage.fact_cost_line_items_subjects order by resource_id"
    lines = "select day(usage_date), resource_id, cost_usd from billing_norm.fact_cost_line_items order by all"

    built.write(
        "b.csv", as_csv([cur_line("2026-03-02", 2, resource_id="b"), cur_line("2026-03-03", 4, resource_id="b")])
    )
    built.billing("run", "b.csv")
    assert built.rows(lines) == [(1, "vm", 100), (2, "b", 2), (3, "b", 4)]

    built.write(
        "c.csv", as_csv([cur_line("2026-03-01", 8, resource_id="b"), cur_line("2026-03-04", 16, resource_id="c")])
    )
    built.billing("run", "c.csv")
    assert built.rows(lines) == [(1, "b", 8), (4, "c", 16)]
    assert built.rows(stored) == [("b",), ("c",)]


def test_lines_without_a_row_number_keep_their_subjects(built, tmp_path, monkeypatch):
    def unnumber(sql):
        unnumbered = "(select * replace (if(resource_id = 'vm', source_row, null) as source_row) from charges)"
        return sql.removesuffix("charges\n") + unnumbered

    monkeypatch.setenv("BILLING_DBT_PROJECT", str(edited_project(tmp_path / "dbt", "int_aws_cost.sql", unnumber)))
    built.write("april.csv", as_csv([cur_line("2026-04-01", cost, resource_id=f"r{cost}") for cost in (1, 2)]))

    built.billing("run", "april.csv")

    lines = "select resource_id, count(source_row), sum(cost_usd) from billing_norm.fact_cost_line_items group by 1"
    assert sorted(built.rows(lines)) == [("r1", 0, 1), ("r2", 0, 2), ("vm", 3, 700)]


def test_an_edited_project_may_describe_lines_by_their_amounts_and_days(built, tmp_path, monkeypatch):
    def describe(sql):
        return sql.replace("        sku,", "        if(cost_net > 150, 'large', 'small') as sku, 1 as \"Cost Center\",")

    project = edited_project(tmp_path / "dbt", "fact_cost_line_items.sql", describe)
    monkeypatch.setenv("BILLING_DBT_PROJECT", str(project))

    built.billing("run")

    by_sku = 'select sku, "Cost Center", sum(cost_usd) from billing_attrib.fact_cost_attributed group by all order by 1'
    assert built.rows(by_sku) == [("large", 1, 600), ("small", 1, 100)]
