"""Azure cost details: Enterprise Agreement, Customer Agreement, partner and old pay-as-you-go."""

from billing_assets.ingest.delivery_rules import Charges, Rules, Variants
from billing_assets.ingest.layout import Layout, OtherFile, Tags
from billing_assets.ingest.raw_table import Kind, RawTable

_ACCOUNT = "lower(coalesce(subscription_id, billing_account_id, 'unknown'))"
_PERIOD = "date_trunc('month', coalesce(billing_period_start_date, charge_date))::date"
# Purchases have no subscription, and each billing profile's export holds its own.
_BRANCH = "lower(if(subscription_id is null, coalesce(billing_profile_id, billing_profile_name), billing_account_id))"
GROUP_IN_ID = "nullif(regexp_extract(lower(resource_id), '/resourcegroups/([^/]+)', 1), '')"
# A file that was trimmed of its column still names the group in each resource's id.
_GROUP = f"coalesce(lower(resource_group), {GROUP_IN_ID})"

_CHARGE = "lower(replace(coalesce(charge_type, 'usage'), ' ', ''))"
_COMMITTED = (
    "(lower(replace(pricing_model, ' ', '')) in ('reservation', 'savingsplan')"
    f" or (reservation_id is not null and (pricing_model is null or {_CHARGE} <> 'usage')))"
)

# The two datasets share one header. Only commitments set them apart, and without any they are the same.
_DATASETS = Variants(
    names=("amortized", "actual"),
    rows_sql=f"""case
        when bool_or({_CHARGE} like 'unused%' or ({_CHARGE} = 'usage' and {_COMMITTED} and cost <> 0)) then 'amortized'
        when bool_or({_CHARGE} in ('usage', 'purchase', 'refund') and {_COMMITTED}) then 'actual'
    end""",
    by_manifest={"amortizedcost": "amortized", "actualcost": "actual", "usage": "actual"},
    by_path={"amorti[sz]ed(?!.*actual)": "amortized", "actual": "actual"},
    default="actual",
    win_separately=True,
    reprices_period="amortized",  # purchases are then amortized to 0
)

AZURE_COST = RawTable(
    name="azure_cost_raw",
    description="Azure cost details, from the actual and the amortized dataset.",
    columns={
        "billing_account_id": Kind.TEXT,
        "billing_profile_id": Kind.TEXT,
        "billing_profile_name": Kind.TEXT,
        "invoice_section_name": Kind.TEXT,
        "invoice_id": Kind.TEXT,
        "subscription_id": Kind.TEXT,
        "subscription_name": Kind.TEXT,
        "tenant_id": Kind.TEXT,
        "provider": Kind.TEXT,
        "publisher_name": Kind.TEXT,
        "billing_period_start_date": Kind.DATE,
        "charge_date": Kind.DATE,
        "product_name": Kind.TEXT,
        "meter_category": Kind.TEXT,
        "meter_name": Kind.TEXT,
        "resource_id": Kind.TEXT,
        "resource_group": Kind.TEXT,
        "resource_location": Kind.TEXT,
        "charge_type": Kind.TEXT,
        "pricing_model": Kind.TEXT,
        "reservation_id": Kind.TEXT,
        "benefit_id": Kind.TEXT,
        "quantity": Kind.MONEY,
        "unit_of_measure": Kind.TEXT,
        "billing_currency": Kind.TEXT,
        "cost": Kind.MONEY,
        "cost_in_usd": Kind.MONEY,
        "payg_price": Kind.RATE,
        "payg_cost_in_billing_currency": Kind.MONEY,
        "payg_cost_in_usd": Kind.MONEY,
        "tags": Kind.JSON,
    },
    vendor="azure",
    usage_date_sql="charge_date",
    account_sql=_ACCOUNT,
    payer_sql="lower(billing_account_id)",
    billing_period_sql=_PERIOD,
    scope_sql=f"concat_ws('|', {_ACCOUNT}, {_PERIOD}, {_BRANCH}, {_GROUP})",
    charges=Charges(
        cost_sql="cost",
        currency_sql="billing_currency",
        service_sql="coalesce(product_name, meter_category)",
        identity_sql=("resource_id",),
        tags_sql="tags",
    ),
    rules=Rules(branch_sql=_BRANCH, division_sql=_GROUP, lacks_account_sql="subscription_id is null"),
    quantities=("quantity",),
    variants=_DATASETS,
)

TABLES = (AZURE_COST,)

_COSTS = ("CostInBillingCurrency", "Cost", "PreTaxCost")

LAYOUTS = (
    Layout(
        name="Azure cost details",
        table=AZURE_COST,
        signature=(
            ("SubscriptionId", "SubscriptionGuid", "BillingAccountId", "CostInBillingCurrency", "PreTaxCost"),
            ("Date", "UsageDateTime"),
            ("MeterCategory", "MeterId", "ChargeType", "BillingCurrencyCode", "BillingCurrency", *_COSTS),
        ),
        sources={
            "invoice_section_name": ("InvoiceSectionName", "InvoiceSection"),
            "subscription_id": ("SubscriptionId", "SubscriptionGuid"),
            "tenant_id": ("CustomerTenantId", "TenantId"),
            "charge_date": ("Date", "UsageDateTime"),
            "product_name": ("ProductName", "Product", "ServiceName"),
            "resource_id": ("ResourceId", "InstanceName", "InstanceId"),
            "resource_group": ("ResourceGroup", "ResourceGroupName"),
            "quantity": ("Quantity", "UsageQuantity"),
            "billing_currency": ("BillingCurrencyCode", "BillingCurrency", "Currency"),
            "cost": _COSTS,
        },
        required=("charge_date", "cost", "billing_currency"),
        tags={"tags": Tags()},
        ids=("billing_account_id",),
        currencies=("billing_currency",),
        month_first=True,
        period_start="billing_period_start_date",
        nulls=("00000000-0000-0000-0000-000000000000",),  # stands for "no subscription"
    ),
)

_EXPORT_COST_DETAILS = 'Load cost details instead: in Cost Management, under Exports, choose "Cost and usage details".'

OTHER_FILES = (
    OtherFile("an Azure price sheet", ("MeterId", "UnitPrice", ("BasePrice", "MarketPrice", "IncludedQuantity"))),
    OtherFile("Azure's reservation details", ("ReservationId", "ReservedHours")),
    OtherFile("Azure's reservation recommendations", ("LookBackPeriod", "NetSavings")),
    OtherFile("Azure's reservation transactions, which its cost details hold too", ("ReservationOrderId", "EventType")),
    OtherFile(
        "Azure's usage summary (AzureUsage.csv), which names no currency",
        ("SubscriptionGuid", "ResourceGuid", "ServiceResource"),
        f"{_EXPORT_COST_DETAILS} If your subscription has no exports, add a column Currency to this file.",
    ),
    OtherFile(
        "a download from Azure's cost analysis",
        ("CostUSD", ("UsageDate", "BillingMonth", "ResourceId", "ResourceGroupName", "ServiceName", "Cost")),
        _EXPORT_COST_DETAILS,
    ),
    OtherFile("a download from Azure's cost analysis", ("UsageDate", ("Cost", "PreTaxCost")), _EXPORT_COST_DETAILS),
)
