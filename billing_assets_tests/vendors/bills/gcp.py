"""A bill in pounds, at 0.75 to the dollar, with credits, twin rows, a correction and charges with no project."""

import json

from billing_assets_tests.vendors.bills import Bill, Total

_BILLING_ACCOUNT = "0A0A0A-1B1B1B-2C2C2C"
_EVERY_ROW = {
    "billing_account_id": _BILLING_ACCOUNT,
    "service": {"description": "Compute Engine"},
    "usage_start_time": "2026-03-06 23:00:00 UTC",
    "usage_end_time": "2026-03-07 00:00:00 UTC",
    "export_time": "2026-03-07 05:12:00.25 UTC",
    "project": {"id": "ledger"},
    "currency": "GBP",
    "currency_conversion_rate": 0.75,
    "invoice": {"month": "202603"},
    "cost_type": "regular",
}


def _pairs(**labels):
    return [{"key": key, "value": value} for key, value in labels.items()]


_ROWS = [
    {
        "cost": 90,
        "cost_at_list": 120,
        "credits": [
            {"amount": -24, "type": "COMMITTED_USAGE_DISCOUNT"},
            {"amount": "-6", "type": "COMMITTED_USAGE_DISCOUNT_DOLLAR_BASE"},
            {"amount": -15, "type": "PROMOTION"},
        ],
        "resource": {"global_name": "gcp-committed", "name": "short"},
        "location": {"region": "europe-west2", "zone": "europe-west2-a"},
    },
    {
        "cost": "30",
        "credits": [],
        "sku": {"description": "Spot Preemptible N2 Instance Core"},
        "resource": {"name": "gcp-labelled"},
        "labels": _pairs(app="books"),
        "project": {"id": "ledger", "labels": _pairs(app="lost", env="dev")},
        "tags": _pairs(Env="lost", owner="ana"),
        "system_labels": _pairs(owner="lost", cores="2"),
    },
    {"cost": 1.5},
    {"cost": 1.5},
    {"cost": -3, "cost_type": "adjustment", "invoice": {"month": "202604"}, "resource": {"name": "gcp-correction"}},
    {"cost": 0.75, "cost_type": "surcharge", "resource": {"name": "gcp-new-type"}},
    # Usage of 100 USD, all covered by a commitment whose fee is 64.
    {"cost": 75, "credits": [{"amount": -75, "type": "COMMITTED_USAGE_DISCOUNT"}], "project": {"id": "committed"}},
    {"cost": 48, "sku": {"description": "Commitment v1: N2 Cpu in EMEA for 1 Year"}, "project": {"id": "committed"}},
    {"cost": 15, "cost_type": "tax", "project": None},
    {"cost": 0.03, "cost_type": "rounding_error", "project": None, "resource": {"name": "gcp-rounding"}},
]

BILL = Bill(
    files={"export.jsonl": "".join(json.dumps({**_EVERY_ROW, **row}) + "\n" for row in _ROWS)},
    totals=(
        # Cost: 90 + 30 + 1.5 + 1.5 - 3 + 0.75. Credits: 24 + 6 + 15.
        Total("gcp", "ledger", "GBP", 6, 120, "120.75", -45, "75.75", "75.75", 101, 101),
        Total("gcp", "committed", "GBP", 2, None, 123, -75, 48, 48, 64, 64),
        Total("gcp", _BILLING_ACCOUNT, "GBP", 2, None, "15.03", 0, "15.03", "15.03", "20.04", "20.04"),
    ),
    lines={
        "gcp-committed": {
            "usage_date": "2026-03-06",
            "region": "europe-west2",
            "pricing_model": "committed",
            "commitment_credits_usd": -40,
            "cost_list_usd": 160,
        },
        "gcp-labelled": {
            "pricing_model": "spot",
            "tags_flat": {"app": "books", "env": "dev", "owner": "ana", "cores": "2"},
        },
        "gcp-correction": {"charge_type": "adjustment", "billing_period": "2026-04-01"},
        "gcp-new-type": {"charge_type": "usage", "unknown_code": "cost type surcharge"},
        "gcp-rounding": {"charge_type": "adjustment", "unknown_code": None},
    },
)
