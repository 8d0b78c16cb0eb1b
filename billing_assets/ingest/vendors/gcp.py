"""Google Cloud's billing export, standard or detailed."""

from billing_assets.ingest.delivery_rules import Charges, Detail, Rules, Variants
from billing_assets.ingest.layout import Layout, OtherFile, Tags
from billing_assets.ingest.raw_table import Kind, RawTable

_ACCOUNT = "coalesce(project_id, billing_account_id, 'unknown')"
_PERIOD = "date_trunc('month', coalesce(invoice_month, usage_start_time::date))::date"

# The standard and the detailed export cut the same charges into different batches, and a copy may have lost the cuts.
_EXPORTS = Variants(
    names=("detailed", "no export times"),
    rows_sql="""case
        when count(export_time) = 0 then 'no export times'
        when count(coalesce(resource_global_name, resource_name)) > 0 then 'detailed'
    end""",
    details={"detailed": Detail.FULLER, "no export times": Detail.PARTIAL},
)

GCP_BILLING = RawTable(
    name="gcp_billing_raw",
    description="Google Cloud billing export rows, flattened. Google only appends, so deliveries add up.",
    columns={
        "billing_account_id": Kind.TEXT,
        "project_id": Kind.TEXT,
        "project_name": Kind.TEXT,
        "service_description": Kind.TEXT,
        "sku_description": Kind.TEXT,
        "location_region": Kind.TEXT,
        "location_zone": Kind.TEXT,
        "resource_global_name": Kind.TEXT,
        "resource_name": Kind.TEXT,
        "subscription_instance_id": Kind.TEXT,
        "usage_start_time": Kind.TIMESTAMP,
        "usage_end_time": Kind.TIMESTAMP,
        "export_time": Kind.TIMESTAMP,
        "invoice_month": Kind.DATE,
        "usage_amount_in_pricing_units": Kind.MONEY,
        "usage_pricing_unit": Kind.TEXT,
        "cost_type": Kind.TEXT,
        "currency": Kind.TEXT,
        "currency_conversion_rate": Kind.RATE,
        "cost": Kind.MONEY,
        "cost_at_list": Kind.MONEY,
        "credits": Kind.JSON,
        "all_labels": Kind.JSON,
    },
    vendor="gcp",
    usage_date_sql="usage_start_time::date",
    account_sql=_ACCOUNT,
    payer_sql="billing_account_id",
    billing_period_sql=_PERIOD,
    # Invoice months change at midnight Pacific time, so extracts by invoice month each hold half of some batches.
    scope_sql=f"concat_ws('|', billing_account_id, export_time, {_PERIOD}, {_ACCOUNT})",
    charges=Charges(
        cost_sql="cost",
        credits_sql="list_sum((credits ->> '$[*].amount')::decimal(38, 9)[])",
        currency_sql="currency",
        service_sql="service_description",
        identity_sql=(
            "usage_start_time",
            "sku_description",
            "location_region",
            "coalesce(resource_global_name, resource_name)",
        ),
        tags_sql="all_labels",
    ),
    rules=Rules(
        branch_sql="billing_account_id",
        appends_sql="true",
        reported_at_sql="export_time",
        lacks_account_sql="project_id is null",
        lacks={"it has no column credits, so cost is before credits and discounts": "'credits' in absent_columns"},
    ),
    variants=_EXPORTS,
    quantities=("usage_amount_in_pricing_units",),
)

TABLES = (GCP_BILLING,)

LAYOUTS = (
    Layout(
        name="Google Cloud billing export",
        table=GCP_BILLING,
        signature=("usage_start_time", ("billing_account_id", "export_time", "currency_conversion_rate")),
        sources={
            "project_id": "project.id",
            "project_name": "project.name",
            "service_description": "service.description",
            "sku_description": "sku.description",
            "location_region": "location.region",
            "location_zone": "location.zone",
            "resource_global_name": "resource.global_name",
            "resource_name": "resource.name",
            "subscription_instance_id": "subscription.instance_id",
            "invoice_month": "invoice.month",
            "usage_amount_in_pricing_units": "usage.amount_in_pricing_units",
            "usage_pricing_unit": "usage.pricing_unit",
            "all_labels": ("labels", "project.labels", "tags", "system_labels"),
        },
        required=("usage_start_time", "cost", "currency"),
        tags={"all_labels": Tags(layered=True)},
        lists={"credits": {"amount": Kind.MONEY, "type": Kind.TEXT}},
        currencies=("currency",),
        months=("invoice_month",),
    ),
)

OTHER_FILES = (
    OtherFile("Google Cloud's price list", ("pricing_as_of_time", "list_price")),
    OtherFile(
        "a download from Google Cloud's billing reports",
        (("Unrounded subtotal ($)", "Unrounded Cost ($)"),),
        "Load the billing export instead: in Cloud Billing, under Billing export, turn on the export to BigQuery.",
    ),
)
