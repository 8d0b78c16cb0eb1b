"""The checks of single vendors, on the bills that were written to trip them."""

import pytest

from billing_assets_tests.support import as_csv, cur_line


def test_alibaba_month_warns_of_a_difference_but_not_of_a_monthly_bill_taken_earlier(billed):
    found = billed.rows(
        "select subject, actual, expected from billing_checks.assert_alibaba_days_match_month order by subject"
    )
    assert found == [("account 8103 in 2026-03", 56, 60), ("account 8105 in 2026-03", 0, 9)]


def test_azure_commitments_with_one_dataset_warn_of_which_it_is(billed):
    found = billed.rows(
        "select distinct subject, kind from billing_checks.assert_azure_has_both_datasets order by subject"
    )
    assert found == [("9200", "only_actual"), ("9300", "only_amortized")]


def test_gcp_committed_use_credits_count_as_savings(billed):
    savings = "select sum(ri_sp_savings) from billing_marts.mart_superset_cost_overview where account_id = 'ledger'"
    assert billed.value(savings) == 40


def test_a_gcp_commitments_fee_lessens_its_savings_but_not_its_coverage(billed):
    assert billed.rows("""
        select sum(ri_sp_savings), sum(covered_cost_usd), sum(coverable_cost_usd)
        from billing_marts.mart_superset_cost_overview where account_id = 'committed'
    """) == [(36, 100, 100)]


@pytest.mark.parametrize(
    ("fee", "effective", "unused"),
    [
        ("RIFee", "reservation_effective_cost", ["reservation_unused_recurring_fee"]),
        (
            "SavingsPlanRecurringFee",
            "savings_plan_savings_plan_effective_cost",
            ["savings_plan_total_commitment_to_date", "savings_plan_used_commitment"],
        ),
    ],
)
def test_an_aws_fee_without_its_unused_part_warns(site, fee, effective, unused):
    def load(day, **columns):
        line = cur_line(day, 5, line_item_type=fee, **{effective: ""}, **columns)
        return site.billing("load", site.write(f"{day}.csv", as_csv([line]))).output

    assert "went unused" not in load("2026-02-02", **dict.fromkeys(unused, 0))
    assert "went unused" in load("2026-03-02")
