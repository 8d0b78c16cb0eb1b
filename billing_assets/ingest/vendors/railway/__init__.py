"""Railway's usage, as `billing fetch railway` writes it."""

from billing_assets.ingest.delivery_rules import Charges, Rules
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.raw_table import Kind, RawTable

# The measurement of the row that opens each billing cycle. Its quantity is 1 and its price the plan's fee.
PLAN_FEE = "PLAN_FEE"
# That of the row that ends an invoiced cycle. Its quantity is 1 and its price all that the cycle cost.
INVOICE = "INVOICE"

_TEXT = ("workspace_id", "project_id", "project_name", "service_id", "service_name", "environment_name", "measurement")
_PERIOD = "date_trunc('month', usage_day)::date"

RAILWAY = RawTable(
    name="railway_usage_raw",
    description="Railway's daily quantities with their prices, and each cycle's plan fee and invoice.",
    columns={
        "usage_day": Kind.DATE,
        "cycle_start": Kind.DATE,
        **dict.fromkeys(_TEXT, Kind.TEXT),
        "quantity": Kind.MONEY,
        "price_usd": Kind.MONEY,
        "priced_per": Kind.INTEGER,  # the quantity that price_usd buys
    },
    vendor="railway",
    usage_date_sql="usage_day",
    account_sql="workspace_id",
    billing_period_sql=_PERIOD,
    scope_sql=f"concat_ws('|', workspace_id, {_PERIOD})",
    charges=Charges(
        cost_sql=f"if(measurement in ('{PLAN_FEE}', '{INVOICE}'), 0, quantity / priced_per * price_usd)",
        service_sql="measurement",
    ),
    rules=Rules(priced_across_days=True),  # the plan's row is what the cycle's usage leaves of the fee
    quantities=("quantity",),
)

USAGE = Layout(
    name="Railway usage",
    table=RAILWAY,
    signature=("workspace_id", "measurement", "cycle_start"),
    required=("usage_day", "cycle_start", "workspace_id", "measurement", "quantity", "price_usd", "priced_per"),
)

TABLES = (RAILWAY,)
LAYOUTS = (USAGE,)
