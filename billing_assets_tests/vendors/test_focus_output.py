"""The focus_cost view, and the service catalogue that gives it its categories."""

import pytest

# As FOCUS 1.2 lists them.
SERVICE_CATEGORIES = {
    *("AI and Machine Learning", "Analytics", "Business Applications", "Compute", "Databases", "Developer Tools"),
    *("Identity", "Integration", "Internet of Things", "Management and Governance", "Media", "Migration", "Mobile"),
    *("Multicloud", "Networking", "Security", "Storage", "Web", "Other"),
}
ALLOWED = {
    "ServiceCategory": SERVICE_CATEGORIES,
    "ChargeCategory": {"Usage", "Purchase", "Tax", "Credit", "Adjustment"},
    "ChargeClass": {"Correction", None},
    "ChargeFrequency": {"One-Time", "Recurring", "Usage-Based"},
    "PricingCategory": {"Standard", "Dynamic", "Committed", "Other", None},
    "CommitmentDiscountStatus": {"Used", "Unused", None},
}
NEVER_NULL = (
    *("BilledCost", "ContractedCost", "EffectiveCost", "ListCost", "BillingAccountId", "BillingCurrency"),
    *("BillingPeriodStart", "BillingPeriodEnd", "ChargePeriodStart", "ChargePeriodEnd"),
    *("InvoiceIssuerName", "ProviderName", "PublisherName", "ServiceName"),
)
TOTALS_SQL = """
    select
        vendor, payer_account_id, account_id, usage_date, billing_period, currency,
        sum(cost_unblended), sum(credits), sum(cost_net), sum(cost_amortized), sum(cost_usd), sum(cost_amortized_usd)
    from billing_attrib.fact_cost_attributed
    group by all
    order by all
"""
# Each is a rule of FOCUS 1.2, as the rows that would break it.
FORBIDDEN = (
    "CommitmentDiscountStatus is not null and (BilledCost != 0 or ChargeCategory != 'Usage')",
    "(CommitmentDiscountId is not null and ChargeCategory = 'Usage') != (CommitmentDiscountStatus is not null)",
    "ChargeCategory in ('Usage', 'Purchase') and (PricingQuantity + ListUnitPrice + ContractedUnitPrice is null"
    " or PricingUnit || PricingCategory || SkuId is null)",
    "(ChargeCategory = 'Usage' and CommitmentDiscountStatus is distinct from 'Unused') = (ConsumedQuantity is null)",
    "ChargeCategory = 'Tax' and coalesce(PricingCategory, PricingUnit, SkuId) is not null",
    "ChargeCategory = 'Credit' and (ListCost != BilledCost or ContractedCost != BilledCost)",
    "abs(ListUnitPrice * PricingQuantity - ListCost) > 0.000000001 * abs(PricingQuantity)",
)


@pytest.mark.parametrize("column", ALLOWED)
def test_coded_columns_hold_only_values_that_focus_allows(billed, column):
    assert {value for (value,) in billed.rows(f"select {column} from billing_marts.focus_cost")} <= ALLOWED[column]


def test_columns_that_focus_requires_are_filled(billed):
    gaps = " or ".join(f"{column} is null" for column in NEVER_NULL)
    assert billed.rows(f"select * from billing_marts.focus_cost where {gaps}") == []


@pytest.mark.parametrize("condition", FORBIDDEN)
def test_no_row_breaks_a_rule_of_focus(billed, condition):
    assert billed.rows(f"select * from billing_marts.focus_cost where {condition}") == []


def test_money_adds_up_to_the_facts_for_each_account_and_day(billed):
    assert billed.rows(TOTALS_SQL) == billed.rows("""
        select
            x_Vendor, BillingAccountId, SubAccountId, x_UsageDate, BillingPeriodStart::date, BillingCurrency,
            sum(x_UnblendedCost), sum(x_CreditAmount), sum(BilledCost), sum(EffectiveCost),
            sum(x_BilledCostInUsd), sum(x_EffectiveCostInUsd)
        from billing_marts.focus_cost group by all order by all
    """)


def test_a_commitment_is_bought_then_used_or_left_unused_and_its_negation_is_gone(billed):
    assert billed.rows("""
        select
            CommitmentDiscountType, ChargeCategory, CommitmentDiscountStatus, BilledCost, EffectiveCost, ListCost
        from billing_marts.focus_cost
        where SubAccountId = '000000000101' and CommitmentDiscountId is not null order by all
    """) == [
        ("Reservation", "Purchase", None, 36, 0, 36),
        ("Reservation", "Purchase", None, 500, 0, 500),
        ("Reservation", "Usage", "Unused", 0, 12, 0),
        ("Reservation", "Usage", "Used", 0, 66, 110),
        ("Savings Plan", "Purchase", None, 30, 0, 30),
        ("Savings Plan", "Purchase", None, 900, 0, 900),
        ("Savings Plan", "Usage", "Unused", 0, 15, 0),
        ("Savings Plan", "Usage", "Used", 0, 45, 80),
    ]
    # 200 and 3 on demand, 80 and 110 covered, and 1 of an unknown type.
    assert billed.rows("""
        select sum(BilledCost), sum(ListCost) from billing_marts.focus_cost
        where SubAccountId = '000000000101' and ChargeCategory = 'Usage'
    """) == [(204, 394)]


def test_a_discount_does_not_cut_the_list_cost(billed):
    sql = "select sum(ListCost), sum(BilledCost) from billing_marts.focus_cost where SubAccountId = '000000000102'"
    assert billed.rows(sql) == [(50, 45)]


def test_covered_usage_that_is_not_negated_in_full_leaves_an_adjustment(billed):
    assert billed.rows("""
        select ChargeCategory, BilledCost, EffectiveCost, ConsumedQuantity, ConsumedUnit from billing_marts.focus_cost
        where SubAccountId = '000000000199' order by all
    """) == [("Adjustment", 4, 0, None, None), ("Usage", 0, 7, 24, "Hours")]


def test_a_line_carries_its_category_and_attribution(billed):
    assert billed.rows("""
        select ProviderName, ServiceCategory, x_App, x_OrgUnitId from billing_marts.focus_cost
        where ResourceId in ('azure-euros', 'focus-other') order by ResourceId
    """) == [("Microsoft", "Storage", "depot", "depot"), ("oracle", "Storage", "unknown", "unknown")]


@pytest.mark.parametrize("output", ["csv", pytest.param("json", marks=pytest.mark.slow)])
def test_an_export_gives_the_same_totals_in_a_workspace_with_no_rates(billed, site, output):
    exported = billed.billing("query", "select * from billing_marts.focus_cost", "--format", output)
    site.billing("run", site.write(f"focus.{output}", exported.stdout))
    assert site.rows(TOTALS_SQL) == billed.rows(TOTALS_SQL)


def test_the_catalogue_names_each_service_once_and_with_a_focus_category(billed):
    services = billed.rows("select vendor, lower(service), service_category from billing_attrib.service_catalogue")
    assert len({service[:2] for service in services}) == len(services)
    assert {category for *_, category in services} <= SERVICE_CATEGORIES
