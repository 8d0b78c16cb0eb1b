"""Alibaba Cloud instance bills: warehouse tables, API replies and the console's CSV."""

from dataclasses import replace

from billing_assets.ingest.delivery_rules import Charges, Pages, Rules
from billing_assets.ingest.layout import Layout, OtherFile, Tags
from billing_assets.ingest.raw_table import Kind, RawTable

_ACCOUNT = "coalesce(account_id, payer_account_id, 'unknown')"
_PERIOD = "date_trunc('month', coalesce(billing_month, billing_date))::date"

_LACKS_COUPONS = "payable_amount is null and 'coupon_deduction' in absent_columns"
# A request is for one account and one day, or one month.
_PAGES = Pages(
    total_sql="max(reply_total_count)",
    request_sql="concat_ws('|', min(coalesce(reply_account_id, payer_account_id)), min(usage_date))",
)

ALIBABA_DAILY = RawTable(
    name="alibaba_daily_raw",
    description="Alibaba Cloud bill lines by day, in China time.",
    columns={
        "billing_date": Kind.DATE,
        "billing_month": Kind.DATE,
        "account_id": Kind.TEXT,
        "payer_account_id": Kind.TEXT,
        "product_code": Kind.TEXT,
        "billing_item": Kind.TEXT,
        "instance_id": Kind.TEXT,
        "region": Kind.TEXT,
        "line_type": Kind.TEXT,
        "usage_amount": Kind.MONEY,
        "usage_unit": Kind.TEXT,
        "pricing_currency": Kind.TEXT,
        "list_price": Kind.MONEY,
        "discount_amount": Kind.MONEY,
        "amount_after_discount": Kind.MONEY,
        "coupon_deduction": Kind.MONEY,
        "payable_amount": Kind.MONEY,
        "instance_tags": Kind.JSON,
        "financial_unit": Kind.TEXT,
        "resource_group": Kind.TEXT,
        "reply_account_id": Kind.TEXT,
        "reply_total_count": Kind.INTEGER,
    },
    vendor="alibaba",
    usage_date_sql="billing_date",
    account_sql=_ACCOUNT,
    payer_sql="payer_account_id",
    billing_period_sql=_PERIOD,
    scope_sql=f"concat_ws('|', {_ACCOUNT}, {_PERIOD}, payer_account_id)",
    charges=Charges(
        cost_sql="coalesce(payable_amount, coalesce(amount_after_discount, list_price - coalesce(discount_amount, 0))"
        " - coalesce(coupon_deduction, 0))",
        currency_sql="pricing_currency",
        service_sql="product_code",
        identity_sql=("instance_id",),
    ),
    rules=Rules(
        branch_sql="payer_account_id",
        pages=_PAGES,
        lacks_account_sql="account_id is null",
        lacks={"it has no column of coupons, so cost is before them": _LACKS_COUPONS},
    ),
    volatile=("reply_account_id", "reply_total_count"),
    quantities=("usage_amount",),
)

ALIBABA_MONTHLY = replace(
    ALIBABA_DAILY,
    name="alibaba_monthly_raw",
    description="Alibaba Cloud bill lines by month. They check the daily lines and are never added to them.",
    usage_date_sql=_PERIOD,
    rules=replace(ALIBABA_DAILY.rules, only_checks=True),
)

TABLES = (ALIBABA_DAILY, ALIBABA_MONTHLY)

_WAREHOUSE_TABLE = Layout(
    name="Alibaba Cloud bill table",
    table=ALIBABA_DAILY,
    signature=(
        ("product_code", "instance_id"),
        ("partition_date", "amount_after_discount", "coupon_deduction", "instance_tags", "financial_unit"),
    ),
    sources={"billing_date": "partition_date", "line_type": "item"},
    from_file_name={"billing_date": r"(?i)daily_(\d{8})"},
    required=("billing_date", "pricing_currency", ("list_price", "amount_after_discount")),
    present=(("discount_amount", "amount_after_discount"),),
    tags={"instance_tags": Tags()},
    ids=("account_id", "payer_account_id"),
    currencies=("pricing_currency",),
    months=("billing_month",),
)

_ASK_FOR_DAYS = "Save the replies of DescribeInstanceBill with Granularity=DAILY, asking for each BillingDate."

_API_REPLY = replace(
    _WAREHOUSE_TABLE,
    name="Alibaba Cloud API reply",
    signature=("ProductCode", ("PretaxAmount", "PretaxGrossAmount", "BillAccountID", "OwnerID")),
    rows_at=("Data.Items",),
    sources={
        "billing_date": "BillingDate",
        "billing_month": "BillingCycle",
        "account_id": "OwnerID",
        "payer_account_id": ("BillAccountID", "AccountID"),
        "billing_item": ("BillingItemCode", "BillingItem"),
        "line_type": "Item",
        "usage_amount": "Usage",
        "pricing_currency": "Currency",
        "list_price": "PretaxGrossAmount",  # the reply's own ListPrice is a unit price
        "discount_amount": "InvoiceDiscount",
        "amount_after_discount": "AfterDiscountAmount",
        "coupon_deduction": "DeductedByCoupons",
        "payable_amount": "PretaxAmount",
        "instance_tags": "Tag",
        "financial_unit": "CostUnit",
        "reply_account_id": "AccountID",
        "reply_total_count": "TotalCount",
    },
    required=("billing_date", "pricing_currency", ("payable_amount", "amount_after_discount")),
    present=(),
    how_to_export=_ASK_FOR_DAYS,
)

_CONSOLE_SOURCES = {
    "billing_date": ("账单信息/账单日期", "BillingDetails/BillingDate"),
    "billing_month": ("账单信息/账单月份", "BillingDetails/BillingMonth"),
    "account_id": ("身份信息/资源归属账号ID", "IdentityDetails/ResourceOwnerAccountId"),
    "payer_account_id": ("身份信息/资源购买账号ID", "IdentityDetails/ResourcePurchaseAccountId"),
    "product_code": ("产品信息/产品Code", "ProductDetails/ProductCode"),
    "billing_item": ("产品信息/计费项Code", "ProductDetails/BillingItemCode"),
    "instance_id": ("资源信息/实例ID（出账粒度）", "ResourceDetails/InstanceId"),
    "region": ("资源信息/地域Code", "ResourceDetails/RegionCode"),
    "line_type": ("账单信息/费用类型", "BillingDetails/LineItemType"),
    "usage_amount": ("用量信息/用量", "UsageDetails/Usage"),
    "usage_unit": ("用量信息/用量单位", "UsageDetails/UsageUnit"),
    "pricing_currency": ("定价信息/定价币种", "PricingDetails/Currency"),
    "list_price": ("费用信息/目录总价", "FeeDetails/GrossAmount"),
    "discount_amount": ("优惠信息/优惠金额", "DiscountDetails/DiscountAmount"),
    "amount_after_discount": ("优惠信息/优惠后金额",),
    "coupon_deduction": ("优惠券抵扣信息/优惠券抵扣金额",),
    "payable_amount": ("应付信息/应付金额（含税）", "PayableDetails/TaxExclusivePayableAmount"),
    "instance_tags": ("资源信息/资源标签", "ResourceDetails/ResourceTag"),
}

_CONSOLE_FILE = replace(
    _API_REPLY,
    name="Alibaba Cloud console bill",
    signature=(
        _CONSOLE_SOURCES["billing_date"] + _CONSOLE_SOURCES["billing_month"],
        _CONSOLE_SOURCES["product_code"] + _CONSOLE_SOURCES["payable_amount"],
    ),
    rows_at=(),
    sources=_CONSOLE_SOURCES,
    how_to_export="In the console, export the bill details by day and not by month, with all columns.",
)


def _monthly(daily: Layout, file_name: str) -> Layout:
    """A monthly bill has the columns of a daily one, so only the file's name tells them apart."""
    return replace(
        daily,
        name=f"{daily.name} (monthly, only checks the days)",
        table=ALIBABA_MONTHLY,
        file_name=file_name,
        from_file_name={"billing_month": r"(?i)monthly_(\d{6})01"},
        required=(("billing_month", "billing_date"), *(names for names in daily.required if names != "billing_date")),
    )


LAYOUTS = (
    _WAREHOUSE_TABLE,
    _API_REPLY,
    _CONSOLE_FILE,
    _monthly(_WAREHOUSE_TABLE, "(?i)monthly"),
    # A download may be called "monthly" and still hold that month's days.
    _monthly(_API_REPLY, r"(?i)monthly_\d{6}01"),
    _monthly(_CONSOLE_FILE, r"(?i)monthly_\d{6}01"),
)

OTHER_FILES = (
    OtherFile("a reply of Alibaba Cloud's older QueryInstanceBill", ("Item", "BillingCycle", "PageNum"), _ASK_FOR_DAYS),
)
