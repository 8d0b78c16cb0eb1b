"""Lines that are alike share a subject, and no others do."""

from billing_assets_tests.support import LOOKALIKES, as_csv, cur_line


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
