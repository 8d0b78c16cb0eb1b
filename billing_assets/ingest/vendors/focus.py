"""FOCUS 1.0 and later, from any vendor, and from this project's own focus_cost view."""

from billing_assets.ingest.delivery_rules import Charges, Detail, Rules, Variants
from billing_assets.ingest.layout import Layout, OtherFile, Tags
from billing_assets.ingest.raw_table import Kind, RawTable, Terms
from billing_assets.ingest.vendors.azure import GROUP_IN_ID

_VENDOR = """coalesce(lower(x_vendor), case
    when regexp_matches(provider_name, '^(aws|amazon web services(, inc.)?)$', 'i') then 'aws'
    when regexp_matches(provider_name, '^microsoft( azure)?$', 'i') then 'azure'
    when regexp_matches(provider_name, '^google cloud( platform)?$', 'i') then 'gcp'
    when regexp_matches(provider_name, '^(alibaba ?cloud|aliyun)$', 'i') then 'alibaba'
    else lower(provider_name)
end)"""


def _native_id(column: str) -> str:
    """An account id as the vendor's own export writes it, so that the two are known for one account."""
    return f"""case {_VENDOR}
        when 'aws' then if(regexp_matches({column}, '^[0-9]{{9,11}}$'), lpad({column}, 12, '0'), {column})
        when 'azure' then regexp_replace(
            lower({column}), '^.*/(subscriptions|billingaccounts)/|/billingprofiles/.*$', '', 'g'
        )
        when 'gcp' then regexp_replace({column}, '^(projects|billingAccounts)/', '')
        else {column}
    end"""


_PAYER = _native_id("billing_account_id")
# Google's FOCUS view repeats the billing account in SubAccountId. Other vendors may mean anything by x_Project.
_GCP_PROJECT = f"case when {_VENDOR} = 'gcp' then coalesce(x_project ->> 'id', x_project ->> 'Id') end"
_ACCOUNT = f"coalesce({_GCP_PROJECT}, {_native_id('sub_account_id')}, {_PAYER}, 'unknown')"
# A period starts at the vendor's midnight, which east of Greenwich is still the month before in UTC.
_PERIOD = "date_trunc('month', coalesce(billing_period_start + interval 14 hour, charge_period_start))::date"
# Microsoft's exports can be limited to a billing profile, whose purchases have no subscription, or a resource group.
_BRANCH = f"if(sub_account_id is null and x_billing_profile_name is not null, x_billing_profile_name, {_PAYER})"
# Each of Oracle's files holds about six hours, and none restates another.
_IS_ORACLES = "(x_vendor is null and lower(provider_name) like 'oracle%')"
_ORACLE_HOUR = f"case when {_IS_ORACLES} then charge_period_start end"

FOCUS_COST = RawTable(
    name="focus_cost_raw",
    description="FOCUS rows of any vendor. A vendor's own export of the same account and day wins over them.",
    columns={
        "provider_name": Kind.TEXT,
        "publisher_name": Kind.TEXT,
        "billing_account_id": Kind.TEXT,
        "sub_account_id": Kind.TEXT,
        "sub_account_name": Kind.TEXT,
        "invoice_id": Kind.TEXT,
        "billing_period_start": Kind.TIMESTAMP,
        "charge_period_start": Kind.TIMESTAMP,
        "charge_period_end": Kind.TIMESTAMP,
        "service_name": Kind.TEXT,
        "service_category": Kind.TEXT,
        "sku_id": Kind.TEXT,
        "region_id": Kind.TEXT,
        "resource_id": Kind.TEXT,
        "charge_category": Kind.TEXT,
        "charge_description": Kind.TEXT,
        "pricing_category": Kind.TEXT,
        "commitment_discount_id": Kind.TEXT,
        "commitment_discount_status": Kind.TEXT,
        "consumed_quantity": Kind.MONEY,
        "consumed_unit": Kind.TEXT,
        "billing_currency": Kind.TEXT,
        "billed_cost": Kind.MONEY,
        "effective_cost": Kind.MONEY,
        "list_cost": Kind.MONEY,
        "tags": Kind.JSON,
        # Microsoft's extensions
        "x_billed_cost_in_usd": Kind.MONEY,
        "x_effective_cost_in_usd": Kind.MONEY,
        "x_list_cost_in_usd": Kind.MONEY,
        "x_billing_profile_name": Kind.TEXT,
        "x_invoice_section_name": Kind.TEXT,
        "x_resource_group_name": Kind.TEXT,
        # Oracle's
        "oci_compartment_name": Kind.TEXT,
        # Google's
        "x_currency_conversion_rate": Kind.RATE,
        "x_project": Kind.JSON,
        # Those of focus_cost
        "x_vendor": Kind.TEXT,
        "x_unblended_cost": Kind.MONEY,
        "x_credit_amount": Kind.MONEY,
        "x_list_cost_source": Kind.TEXT,
        "x_prepaid_on": Kind.DATE,
    },
    vendor=None,
    vendor_sql=_VENDOR,
    usage_date_sql="charge_period_start::date",
    account_sql=_ACCOUNT,
    payer_sql=_PAYER,
    billing_period_sql=_PERIOD,
    scope_sql=f"concat_ws('|', {_VENDOR}, {_ACCOUNT}, {_PERIOD}, {_BRANCH}, {GROUP_IN_ID}, {_ORACLE_HOUR})",
    charges=Charges(
        cost_sql="billed_cost",
        currency_sql="billing_currency",
        service_sql="service_name",
        # Oracle corrects a charge by adding a row, so there another amount is another charge.
        identity_sql=("charge_period_start", "resource_id", "sku_id", f"case when {_IS_ORACLES} then billed_cost end"),
        tags_sql="tags",
    ),
    rules=Rules(
        branch_sql=_BRANCH,
        division_sql=GROUP_IN_ID,
        appends_sql=_IS_ORACLES,
        detail=Detail.GENERAL,
        lacks_account_sql="sub_account_id is null and x_project is null",
    ),
    variants=Variants(
        rows_sql="case when count(x_vendor) > 0 then 'focus_cost' end",
        names=("focus_cost",),
        details={"focus_cost": Detail.COPY},
    ),
    quantities=("consumed_quantity",),
    terms=Terms.of_purchases(
        "charge_period_start",
        "charge_period_end",
        "lower(charge_category) = 'purchase' and commitment_discount_id is null"
        " and coalesce(effective_cost, billed_cost) = billed_cost",
    ),
)

TABLES = (FOCUS_COST,)

LAYOUTS = (
    Layout(
        name="FOCUS",
        table=FOCUS_COST,
        signature=(
            "ChargePeriodStart",
            ("BilledCost", "EffectiveCost", "ChargeCategory", "BillingCurrency"),
            ("BilledCost", "ProviderName", "ServiceProviderName", "Provider"),
        ),
        # The last of each is Oracle's, whose files keep the names of a preview of FOCUS 1.0. Before FOCUS 1.2 had
        # InvoiceId, Microsoft gave it as an extension.
        sources={
            "invoice_id": ("InvoiceId", "x_InvoiceId"),
            "provider_name": ("ProviderName", "ServiceProviderName", "Provider"),
            "publisher_name": ("PublisherName", "Publisher"),
            "region_id": ("RegionId", "RegionName", "Region"),
            "consumed_quantity": ("ConsumedQuantity", "UsageQuantity"),
            "consumed_unit": ("ConsumedUnit", "UsageUnit"),
        },
        required=("provider_name", "charge_period_start", "billed_cost", "billing_currency"),
        tags={"tags": Tags(key_prefix="(resourceTags/)?(user:)?")},
        ids=("billing_account_id", "sub_account_id"),
        currencies=("billing_currency",),
    ),
)

OTHER_FILES = (
    OtherFile(
        "Oracle's own cost report",
        ("lineItem/intervalUsageStart", "cost/myCost"),
        'Load Oracle\'s FOCUS reports instead: they are under "FOCUS Reports" on the page Cost and Usage Reports.',
    ),
    OtherFile("Oracle's usage report, which has no costs", ("lineItem/intervalUsageStart", "usage/consumedQuantity")),
)
