"""Anthropic's cost report, from the Admin API or the Console."""

from billing_assets.ingest.delivery_rules import Charges, Rules
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.raw_table import ALL_ACCOUNTS, Kind, RawTable

_TEXT = (
    "organization_id",  # only a pull knows it
    "workspace_id",
    "workspace",
    "api_key",
    "model",
    "description",
    "cost_type",
    "token_type",
    "context_window",
    "service_tier",
    "currency",
)
_PERIOD = "date_trunc('month', starting_at)::date"
# The API knows a workspace by id and the Console by name, so a report of the API stands for all workspaces at once.
_ACCOUNT = f"if(amount_cents is null, coalesce(workspace, 'Default'), '{ALL_ACCOUNTS}')"

ANTHROPIC = RawTable(
    name="anthropic_cost_raw",
    description="Anthropic's daily cost. Rows of the API have amount_cents, rows of the Console cost_usd.",
    columns={
        "starting_at": Kind.TIMESTAMP,
        **dict.fromkeys(_TEXT, Kind.TEXT),
        "amount_cents": Kind.MONEY,
        "cost_usd": Kind.MONEY,
        "list_price_usd": Kind.MONEY,
    },
    vendor="anthropic",
    usage_date_sql="starting_at::date",
    account_sql=_ACCOUNT,
    billing_period_sql=_PERIOD,
    scope_sql=f"concat_ws('|', {_ACCOUNT}, {_PERIOD}, organization_id, workspace_id)",
    charges=Charges(
        cost_sql="coalesce(cost_usd, amount_cents / 100)",
        service_sql="workspace_id",
        identity_sql=("workspace", "api_key"),
    ),
    rules=Rules(branch_sql="organization_id", division_sql="workspace_id"),
)

# A page ends between days, never inside one, so a saved page is complete for the days that it holds.
COST_REPORT = Layout(
    name="Anthropic cost report",
    table=ANTHROPIC,
    signature=("starting_at", ("ending_at", "amount")),
    wins_ties=True,  # the Console rounds to cents
    rows_at=("data.results",),
    sources={"amount_cents": "amount", "cost_usd": ()},
    required=("starting_at", "amount_cents"),
    constants={"currency": "USD"},
    currencies=("currency",),
)

CONSOLE = Layout(
    name="Anthropic Console cost",
    table=ANTHROPIC,
    signature=("usage_date_utc",),
    sources={"starting_at": "usage_date_utc", "amount_cents": (), "currency": ()},
    required=("starting_at",),
    present=("cost_usd",),
    constants={"currency": "USD"},
    nulls=("--",),
)

TABLES = (ANTHROPIC,)
LAYOUTS = (COST_REPORT, CONSOLE)
