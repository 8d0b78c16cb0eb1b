"""GitHub's usage report, from the API or as a CSV."""

from billing_assets.ingest.delivery_rules import Charges, Detail, Rules, Variants
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.raw_table import Kind, RawTable

_TEXT = ("product", "sku", "unit_type", "organization", "repository", "cost_center_name", "username", "workflow_path")
_COPILOT = ("model", "total_monthly_quota")
_MONEY = ("quantity", "gross_amount", "discount_amount", "net_amount")

_ACCOUNT = "coalesce(lower(organization), 'unknown')"  # GitHub's names ignore case
_PERIOD = "date_trunc('month', usage_start)::date"

GITHUB = RawTable(
    name="github_usage_raw",
    description="GitHub's metered usage by day, product and repository, in USD.",
    columns={
        "usage_start": Kind.TIMESTAMP,
        **dict.fromkeys((*_TEXT, *_COPILOT), Kind.TEXT),
        **dict.fromkeys(_MONEY, Kind.MONEY),
    },
    vendor="github",
    usage_date_sql="usage_start::date",
    account_sql=_ACCOUNT,
    billing_period_sql=_PERIOD,
    scope_sql=f"concat_ws('|', {_ACCOUNT}, {_PERIOD})",
    charges=Charges(
        cost_sql="coalesce(net_amount, gross_amount - discount_amount)",
        service_sql="replace(lower(product), ' ', '_')",
        identity_sql=("regexp_replace(repository, '^.*/', '')",),  # the API puts the organization before it
    ),
    rules=Rules(months_in_api=24, lacks_account_sql="organization is null"),
    # The Copilot report repeats some charges of the usage report, by user and model.
    variants=Variants(
        rows_sql="case when count(total_monthly_quota) > 0 or count(model) = count(*) then 'Copilot report' end",
        names=("Copilot report",),
        details={"Copilot report": Detail.PARTIAL},
    ),
    quantities=("quantity",),
)

_DAY = ("date", "formatted_date")

USAGE_REPORT = Layout(
    name="GitHub usage report",
    table=GITHUB,
    signature=(_DAY, ("product", "sku"), ("net_amount", "gross_amount", "unit_type")),
    rows_at=("usageItems",),
    how_to_ask_by_day="Ask GitHub for one month at a time, with year and month, or run `billing fetch github`.",
    sources={
        "usage_start": _DAY,
        "organization": ("organization", "organizationName"),
        "repository": ("repository", "repositoryName"),
    },
    required=("usage_start", ("net_amount", "gross_amount"), ("net_amount", "discount_amount")),
)

TABLES = (GITHUB,)
LAYOUTS = (USAGE_REPORT,)
