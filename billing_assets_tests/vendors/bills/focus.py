"""FOCUS 1.0 from three clouds, with their own ids and rates, and FOCUS 1.3 with no sub-accounts."""

from billing_assets_tests.vendors.bills import Bill, Total

_AZURE_PAYER = "/providers/Microsoft.Billing/billingAccounts/9500/billingProfiles/P1"

# The Azure bill has its own export of sub-a on 1 March, which wins over the 999 here.
_VERSION_1_0 = f"""\
ProviderName,BillingAccountId,SubAccountId,BillingPeriodStart,ChargePeriodStart,ResourceId,ChargeCategory,\
PricingCategory,CommitmentDiscountId,CommitmentDiscountStatus,BillingCurrency,BilledCost,EffectiveCost,ListCost,\
x_BilledCostInUsd,x_EffectiveCostInUsd,x_CurrencyConversionRate,Tags
AWS,000000000200,000000000201,2026-03-01T00:00:00Z,2026-03-11T23:00:00Z,focus-covered,usage,COMMITTED,plan-f,used,\
USD,0,6,10,NULL,NULL,NULL,"{{""user:app"": ""etl""}}"
AWS,000000000200,000000000201,2026-03-01T00:00:00Z,2026-03-11T00:00:00Z,,Credit,,,,USD,-2,-2,-2,,,,
AWS,000000000200,000000000201,2026-03-01T00:00:00Z,2026-03-11T00:00:00Z,focus-new-type,Support,,,,USD,9,,9,,,,
Microsoft,{_AZURE_PAYER},/subscriptions/SUB-G,2026-03-01T00:00:00Z,2026-03-11T00:00:00Z,FOCUS-Azure,Usage,Dynamic,,,\
CHF,8,4,16,10,5,,
Microsoft,9100,/subscriptions/SUB-A,2026-03-01T00:00:00Z,2026-03-01T00:00:00Z,,Usage,Standard,,,USD,999,999,999,,,,
Google Cloud,0F0F0F-0F0F0F-0F0F0F,projects/atlas,2026-03-01T08:00:00Z,2026-03-11T00:00:00Z,,Usage,Standard,,,\
JPY,300,450,600,,,150,
"""

_VERSION_1_3 = """\
ServiceProviderName,BillingAccountId,BillingPeriodStart,ChargePeriodStart,ResourceId,ServiceName,ServiceCategory,\
ChargeCategory,BillingCurrency,BilledCost,EffectiveCost,x_Project
Oracle,tenancy,2026-02-28T16:00:00Z,2026-03-12T00:00:00Z,focus-other,Block Volume,Storage,Usage,USD,3,3,intranet
Google Cloud,0F0F0F-0F0F0F-0F0F0F,2026-03-01T08:00:00Z,2026-03-12T00:00:00Z,,BigQuery,Analytics,Usage,USD,1,1,\
"{""id"": ""globe""}"
"""

# The plan's 300 are amortized once, as 280 used and 20 unused. The licence is no commitment, and keeps its 10.
_MICROSOFT = """\
ProviderName,BillingAccountId,SubAccountId,SubAccountName,ChargePeriodStart,ResourceId,ChargeCategory,\
CommitmentDiscountId,CommitmentDiscountStatus,BillingCurrency,BilledCost,EffectiveCost,ListCost,x_BilledCostInUsd,\
x_EffectiveCostInUsd,x_ListCostInUsd,x_ResourceGroupName
Microsoft,9600,sub-h,Shop,2026-03-13T00:00:00Z,,Purchase,plan-m,,CHF,300,300,300,600,600,600,
Microsoft,9600,sub-h,Shop,2026-03-13T00:00:00Z,focus-no-list,Usage,plan-m,Used,CHF,0,280,0,0,560,0,Web
Microsoft,9600,sub-h,Shop,2026-03-13T00:00:00Z,,Usage,plan-m,Unused,CHF,0,20,0,0,40,0,
Microsoft,9600,sub-h,Shop,2026-03-13T00:00:00Z,,Purchase,,,CHF,10,10,10,20,20,20,
Microsoft,9600,sub-h,Shop,2026-03-13T00:00:00Z,focus-free,Usage,,,CHF,0,0,0,0,0,0,
"""

_ORACLE = """\
Provider,Publisher,InvoiceIssuer,BillingAccountId,SubAccountId,ChargePeriodStart,ResourceId,Region,ChargeCategory,\
BillingCurrency,BilledCost,EffectiveCost,UsageQuantity,UsageUnit,oci_CompartmentName
Oracle,Oracle,Oracle,77,ocid1.tenancy,2026-03-14T06:00Z,focus-oracle,uk-london-1,Usage,USD,4.5,4.5,3,OCPU Hours,ledger
"""

BILL = Bill(
    files={"clouds.csv": _VERSION_1_0, "other.csv": _VERSION_1_3, "microsoft.csv": _MICROSOFT, "oracle.csv": _ORACLE},
    totals=(
        Total("aws", "000000000201", "USD", 3, 17, 7, -2, 7, 13, 7, 13),
        Total("azure", "sub-g", "CHF", 1, 16, 8, 0, 8, 4, 10, 5),
        Total("gcp", "atlas", "JPY", 1, 600, 300, 0, 300, 450, 2, 3),
        Total("gcp", "globe", "USD", 1, None, 1, 0, 1, 1, 1, 1),
        Total("oracle", "tenancy", "USD", 1, None, 3, 0, 3, 3, 3, 3),
        Total("azure", "sub-h", "CHF", 5, 310, 310, 0, 310, 310, 620, 620),
        Total("oracle", "ocid1.tenancy", "USD", 1, None, "4.5", 0, "4.5", "4.5", "4.5", "4.5"),
    ),
    lines={
        "focus-covered": {"pricing_model": "committed", "commitment_status": "used", "app": "etl"},
        "focus-new-type": {"charge_type": "usage", "unknown_code": "charge category Support"},
        "focus-azure": {"payer_account_id": "9500", "pricing_model": "spot", "cost_list_usd": 20},
        "focus-no-list": {
            "cost_list": None,
            "cost_list_usd": None,
            "labels": {
                "account_id": "sub-h",
                "account_name": "Shop",
                "subscription_name": "Shop",
                "resource_group": "web",
            },
        },
        "focus-free": {"cost_list": 0},
        "focus-oracle": {
            "region": "uk-london-1",
            "usage_amount": 3,
            "usage_unit": "OCPU Hours",
            "labels": {"account_id": "ocid1.tenancy", "publisher": "Oracle", "compartment_name": "ledger"},
        },
        "focus-other": {"billing_period": "2026-03-01", "service_family": "Storage"},
    },
)
