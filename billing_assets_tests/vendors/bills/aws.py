"""Every line type in the Athena layout, a legacy report with a discount, and CUR 2.0 with net values."""

from billing_assets_tests.support import as_csv
from billing_assets_tests.vendors.bills import Bill, Total

_EVERY_LINE = {
    "bill_payer_account_id": "000000000100",
    "bill_billing_period_start_date": "2026-03-01 00:00:00.000",
    "line_item_usage_account_id": "000000000101",
    "line_item_usage_start_date": "2026-03-02 00:00:00.000",
    "line_item_usage_end_date": "2026-03-03 00:00:00.000",
    "line_item_product_code": "AmazonEC2",
    "line_item_currency_code": "USD",
}
_PLAN = {"savings_plan_savings_plan_a_r_n": "plan-a"}
_RESERVATION = {"reservation_reservation_a_r_n": "reservation-a"}


def _line(line_type, cost, resource=None, **columns):
    own = {"line_item_line_item_type": line_type, "line_item_unblended_cost": cost, "line_item_resource_id": resource}
    return {**_EVERY_LINE, **own, **columns}


# The comment is each line's amortized cost.
_ATHENA = [
    _line("Usage", 200, pricing_public_on_demand_cost=200),  # 200
    _line("Usage", 3, "aws-spot", line_item_usage_type="USE2-SpotUsage:m5.large"),  # 3
    _line(
        "SavingsPlanCoveredUsage",
        80,
        "aws-covered",
        pricing_public_on_demand_cost=80,
        savings_plan_savings_plan_effective_cost=45,
        **_PLAN,
    ),  # 45
    _line(
        "SavingsPlanNegation", -80, "aws-negation", line_item_usage_amount=24, pricing_public_on_demand_cost=80, **_PLAN
    ),  # 0
    _line(
        "SavingsPlanRecurringFee",
        30,
        savings_plan_total_commitment_to_date=60,
        savings_plan_used_commitment=45,
        **_PLAN,
    ),  # 15
    _line("SavingsPlanUpfrontFee", 900, **_PLAN),  # 0
    _line(
        "Refund",
        -300,
        line_item_product_code="ComputeSavingsPlans",
        line_item_line_item_description="Refund for one-time fee for Savings Plan ID 7",
    ),  # 0
    _line("Fee", 500, **_RESERVATION),  # 0
    _line(
        "RIFee",
        36,
        "aws-unused",
        reservation_unused_amortized_upfront_fee_for_billing_period=8,
        reservation_unused_recurring_fee=4,
        **_RESERVATION,
    ),  # 12
    _line("DiscountedUsage", 0, pricing_public_on_demand_cost=110, reservation_effective_cost=66, **_RESERVATION),  # 66
    _line("Fee", 29),  # 29
    _line("Tax", 17, "aws-tax"),  # 17
    _line("Credit", -25),  # -25
    _line("Refund", -2),  # -2
    _line("Levy", 1, "aws-new-type"),  # 1
]

_LEGACY = """\
bill/PayerAccountId,lineItem/UsageAccountId,lineItem/LineItemType,lineItem/UsageStartDate,lineItem/ResourceId,\
lineItem/UnblendedCost,product/ProductName,resourceTags/user:App
000000000100,000000000102,Usage,2026-03-03T23:00:00Z,aws-legacy,5.0E1,Amazon Simple Storage Service,Web
000000000100,000000000102,EdpDiscount,2026-03-03T23:00:00Z,,-5,Amazon Simple Storage Service,
"""

# Net values hold the discount of 10 + 2, whether the net cell of its own row is 0 or blank.
_CUR_2 = """\
bill_payer_account_id,line_item_usage_account_id,line_item_line_item_type,line_item_usage_start_date,\
line_item_resource_id,line_item_unblended_cost,line_item_net_unblended_cost,reservation_effective_cost,\
reservation_net_effective_cost,product,resource_tags
000000000100,000000000103,Usage,2026-03-04T00:00:00Z,aws-net,100,88,,,\
"{""product_name"":""AWS Lambda""}","{""user_app"":""api""}"
000000000100,000000000103,EdpDiscount,2026-03-04T00:00:00Z,,-10,0,,,,
000000000100,000000000103,PrivateRateDiscount,2026-03-04T00:00:00Z,,-2,,,,,
000000000100,000000000103,DiscountedUsage,2026-03-04T00:00:00Z,,0,0,20,18,,
"""


def _report(account, lines):
    return as_csv([line | {"line_item_usage_account_id": account} for line in lines])


_PLAN_AS_BILLED = [
    _line("SavingsPlanUpfrontFee", 400, **_PLAN),
    _line("SavingsPlanRecurringFee", 70, **_PLAN),
    _line("SavingsPlanCoveredUsage", 90, **_PLAN),
    _line("SavingsPlanNegation", -90, **_PLAN),
]
_RESERVATION_AS_BILLED = [_line("Fee", 200, **_RESERVATION), _line("RIFee", 50), _line("DiscountedUsage", 0)]

# With a discount of a third, the 9 that are unused cost 6. The fee that is 0 has no discount to pass on.
_NET_PLAN = [
    _line(
        "SavingsPlanRecurringFee",
        cost,
        line_item_net_unblended_cost=net,
        savings_plan_total_commitment_to_date=30,
        savings_plan_used_commitment=used,
    )
    for cost, net, used in ((30, 20, 21), (0, 0, 29))
] + [_line("SavingsPlanCoveredUsage", 0, savings_plan_net_savings_plan_effective_cost=14)]

# As if a filter had left out part of the negation.
_PARTLY_NEGATED = [
    _line(
        "SavingsPlanCoveredUsage",
        10,
        savings_plan_savings_plan_effective_cost=7,
        line_item_usage_amount=24,
        pricing_unit="Hrs",
        **_PLAN,
    ),
    _line("SavingsPlanNegation", -6, line_item_usage_amount=24, **_PLAN),
]

BILL = Bill(
    files={
        "athena.csv": as_csv(_ATHENA),
        "legacy.csv": _LEGACY,
        "cur2.csv": _CUR_2,
        "partly-negated.csv": _report("000000000199", _PARTLY_NEGATED),
        "no-commitment-columns.csv": _report("000000000104", [*_PLAN_AS_BILLED, _line("RIFee", 50, "aws-as-billed")]),
        "plan-columns.csv": _report("000000000105", [*_NET_PLAN, *_RESERVATION_AS_BILLED]),
        "reservation-columns.csv": _report(
            "000000000106",
            [
                *_PLAN_AS_BILLED,
                _line("Fee", 300, **_RESERVATION),
                _line("DiscountedUsage", 0, reservation_effective_cost=8),
            ],
        ),
    },
    totals=(
        # Billed: 200 + 3 + 80 - 80 + 30 + 900 - 300 + 500 + 36 + 29 + 17 - 25 - 2 + 1.
        Total("aws", "000000000101", "USD", 15, 390, 1389, -25, 1389, 361, 1389, 361),
        Total("aws", "000000000102", "USD", 2, None, 45, 0, 45, 45, 45, 45),
        Total("aws", "000000000103", "USD", 4, None, 88, 0, 88, 106, 88, 106),
        Total("aws", "000000000104", "USD", 5, None, 520, 0, 520, 520, 520, 520),
        # Billed: 20 + 250. Amortized: 6 + 1 + 14, and the reservation's 250 as billed.
        Total("aws", "000000000105", "USD", 6, None, 280, 0, 270, 271, 270, 271),
        # Billed: 470 + 300. Amortized: the plan's 470 as billed, and 8.
        Total("aws", "000000000106", "USD", 6, None, 770, 0, 770, 478, 770, 478),
        Total("aws", "000000000199", "USD", 2, None, 4, 0, 4, 7, 4, 7),
    ),
    lines={
        "aws-spot": {"pricing_model": "spot", "payer_account_id": "000000000100", "ucm_service": "Virtual machines"},
        "aws-covered": {"pricing_model": "committed", "commitment_id": "plan-a", "commitment_status": "used"},
        "aws-unused": {"charge_type": "purchase", "commitment_id": "reservation-a", "commitment_status": "unused"},
        "aws-negation": {"usage_amount": None, "cost_list": None},
        "aws-as-billed": {"pricing_model": "committed", "commitment_status": None},
        "aws-tax": {"charge_type": "tax"},
        "aws-new-type": {"charge_type": "usage", "unknown_code": "line type Levy"},
        "aws-legacy": {"usage_date": "2026-03-03", "app": "web", "ucm_service": "Object storage"},
        "aws-net": {"service": "AWS Lambda", "app": "api"},
    },
)
