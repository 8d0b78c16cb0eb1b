"""Quantities with their prices, as `billing fetch railway` saves them."""

from billing_assets.demo.company import Month, Period
from billing_assets.demo.writing import Bill, Row, as_json_lines
from billing_assets.ingest.vendors.railway import PLAN_FEE

FEE = 5
PRICED_MINUTES = 43_200


def bill(period: Period, month: Month) -> Bill:
    start = str(month.days[0])
    rows: list[Row] = [
        {
            "usage_day": str(usage.day),
            "cycle_start": start,
            "workspace_id": usage.resource.account,
            "project_id": usage.resource.service,
            "project_name": usage.resource.service,
            "service_id": usage.resource.name,
            "service_name": usage.resource.name,
            "measurement": usage.resource.sku,
            "quantity": usage.quantity * PRICED_MINUTES,
            "price_usd": usage.resource.unit_price,
            "priced_per": PRICED_MINUTES,
        }
        for usage in period.usage(month, "railway")
    ]
    cycle = {"usage_day": start, "cycle_start": start, "workspace_id": rows[0]["workspace_id"]}
    rows.append(cycle | {"measurement": PLAN_FEE, "quantity": 1, "price_usd": FEE, "priced_per": 1})
    return Bill({f"usage_{month}.jsonl": as_json_lines(rows)})
