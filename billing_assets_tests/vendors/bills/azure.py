"""Billing accounts with both datasets, each alone, a Customer Agreement in euros, and old pay-as-you-go."""

from billing_assets_tests.vendors.bills import Bill, Total

_EA = (
    "BillingAccountId,SubscriptionId,Date,ResourceId,Quantity,PayGPrice,Cost,BillingCurrency,ChargeType,"
    "PricingModel,ReservationId\n"
)

# It runs a day further than the amortized dataset for one subscription, and a day less for the other.
_ACTUAL = """\
9100,SUB-A,03/01/2026,,10,5,40,USD,Usage,OnDemand,
9100,,03/01/2026,azure-purchase,1,0,365,USD,Purchase,Reservation,order-1
9100,sub-a,03/02/2026,,4,3,0,USD,Usage,Reservation,r-1
9100,,03/02/2026,,1,0,-65,USD,Refund,Reservation,order-1
9100,sub-a,03/02/2026,,1,0,9,USD,Purchase,OnDemand,
9100,sub-a,03/03/2026,,1,6,5,USD,Usage,On Demand,
9100,sub-b,03/01/2026,,1,2,2,USD,Usage,PAYG,
"""

_AMORTIZED = """\
9100,sub-a,03/01/2026,/Subscriptions/AZURE-Mixed,10,5,40,USD,Usage,OnDemand,
9100,sub-a,03/02/2026,azure-covered,4,3,7,USD,Usage,Reservation,R-1
9100,,03/02/2026,azure-unused,1,0,3,USD,UnusedReservation,Reservation,r-1
9100,sub-a,03/02/2026,,1,0,9,USD,Purchase,OnDemand,
9100,sub-b,03/01/2026,,1,2,2,USD,Usage,PAYG,
9100,sub-b,03/02/2026,azure-spot,1,2,1,USD,Usage,Spot,
"""

# Only their rows say which dataset these two are.
_ACTUAL_ALONE = """\
9200,sub-c,03/01/2026,,1,0,120,USD,Purchase,SavingsPlan,
9200,sub-c,03/02/2026,,2,4,0,USD,Usage,SavingsPlan,
"""

_AMORTIZED_ALONE = """\
9300,sub-d,03/01/2026,,2,4,6,USD,Usage,SavingsPlan,
9300,00000000-0000-0000-0000-000000000000,03/01/2026,,1,0,2,USD,UnusedSavingsPlan,SavingsPlan,
"""

# There is no rate for euros in fx_rates.csv, and a row that costs nothing needs none.
_MCA = """\
billingAccountId,billingProfileName,invoiceSectionName,subscriptionId,date,product,meterCategory,ResourceId,\
chargeType,pricingModel,billingCurrency,costInBillingCurrency,costInUsd,paygCostInBillingCurrency,tags
9400,Europe,Depot,sub-e,3/4/2026,Hot LRS,Storage,azure-euros,Usage,,EUR,20,25,24,"{""app"":""depot""}"
9400,Europe,Depot,sub-e,3/4/2026,Hot LRS,Storage,,Usage,,EUR,0,,0,
9400,Europe,Depot,sub-e,3/4/2026,Hot LRS,Storage,azure-new-model,Usage,Auction,EUR,4,5,4,
9400,Europe,Depot,sub-e,3/4/2026,Hot LRS,Storage,azure-new-type,Toll,,EUR,8,10,8,
9400,Europe,,,3/31/2026,,,azure-rounding,RoundingAdjustment,,EUR,-0.04,-0.05,,
"""

_PAY_AS_YOU_GO = '''\
Abonnement (SubscriptionGuid),UsageDateTime,MeterCategory,ServiceName,InstanceId,PreTaxCost,Currency,Tags
sub-f,2026-03-05 00:00:00,Bandwidth,Bandwidth,azure-old,1.5E-1,USD,"""App"": ""relay"""
'''

_PARTNER = """\
billingAccountId,subscriptionId,date,ResourceId,billingCurrency,costInBillingCurrency,provider,publisherName,\
partnerTenantId,customerTenantId
9700,sub-i,03/06/2026,azure-partner,USD,2,Azure,Microsoft,seller,BUYER
"""

# The amortized export is of one resource group, and the actual one of its whole subscription.
_GROUPS = "BillingAccountId,SubscriptionId,Date,ResourceGroup,Cost,BillingCurrency\n9800,sub-j,03/07/2026,Shop,10,USD\n"
_OTHER_GROUPS = "9800,sub-j,03/07/2026,lab,20,USD\n9800,sub-j,03/07/2026,,40,USD\n"
# The same, but the actual one names its groups only in the ids.
_GROUPS_IN_IDS = """\
BillingAccountId,SubscriptionId,Date,ResourceId,Cost,BillingCurrency
9800,sub-k,03/08/2026,/subscriptions/sub-k/resourceGroups/SHOP/vm,1,USD
9800,sub-k,03/08/2026,/subscriptions/sub-k/resourceGroups/lab/vm,2,USD
"""
_ONE_OF_THOSE = _GROUPS.replace("sub-j,03/07/2026,Shop,10", "sub-k,03/08/2026,Shop,1")

BILL = Bill(
    files={
        "actual/costs.csv": _EA + _ACTUAL,
        "amortized/costs.csv": _EA + _AMORTIZED,
        "actual/subscription.csv": _GROUPS + _OTHER_GROUPS,
        "amortized/shop.csv": _GROUPS.lower().replace("usd", "USD"),
        "actual/trimmed.csv": _GROUPS_IN_IDS,
        "amortized/one.csv": _ONE_OF_THOSE,
        "first.csv": _EA + _ACTUAL_ALONE,
        "second.csv": _EA + _AMORTIZED_ALONE,
        "mca.csv": _MCA,
        "partner.csv": _PARTNER,
        "payg.csv": _PAY_AS_YOU_GO,
    },
    config={
        "dim_org_unit.csv": "depot,Acme,Depot,,,\n",
        "dim_account_map.csv": "azure,Europe:Depot,,depot,prod,,prod,,\n",
    },
    totals=(
        # Billed: 40 + 9 + 5. Amortized: the same and 7 covered. List: 50 + 12 + 6.
        Total("azure", "sub-a", "USD", 4, 68, 54, 0, 54, 61, 54, 61),
        Total("azure", "sub-b", "USD", 2, 4, 3, 0, 3, 3, 3, 3),
        # Billed: 365 - 65. Amortized: 3 unused.
        Total("azure", "9100", "USD", 3, None, 300, 0, 300, 3, 300, 3),
        Total("azure", "sub-c", "USD", 2, 8, 120, 0, 120, 120, 120, 120),
        Total("azure", "sub-d", "USD", 1, 8, 0, 0, 0, 6, 0, 6),
        Total("azure", "9300", "USD", 1, None, 0, 0, 0, 2, 0, 2),
        Total("azure", "sub-e", "EUR", 4, 36, 32, 0, 32, 32, 40, 40),
        Total("azure", "9400", "EUR", 1, None, "-0.04", 0, "-0.04", "-0.04", "-0.05", "-0.05"),
        Total("azure", "sub-f", "USD", 1, None, "0.15", 0, "0.15", "0.15", "0.15", "0.15"),
        Total("azure", "sub-i", "USD", 1, None, 2, 0, 2, 2, 2, 2),
        Total("azure", "sub-j", "USD", 3, None, 70, 0, 70, 70, 70, 70),
        Total("azure", "sub-k", "USD", 2, None, 3, 0, 3, 3, 3, 3),
    ),
    lines={
        "/subscriptions/azure-mixed": {"payer_account_id": "9100", "pricing_model": "on_demand"},
        "azure-purchase": {"charge_type": "purchase", "cost_amortized": 0, "commitment_status": None},
        "azure-covered": {"commitment_id": "r-1", "commitment_status": "used"},
        "azure-unused": {"commitment_id": "r-1", "commitment_status": "unused"},
        "azure-partner": {
            "labels": {"account_id": "sub-i", "provider": "Azure", "publisher": "Microsoft", "tenant_id": "buyer"}
        },
        "azure-spot": {"pricing_model": "spot"},
        "azure-euros": {
            "usage_date": "2026-03-04",
            "cost_list_usd": 30,
            "org_unit_id": "depot",
            "service_category": "Storage",
        },
        "azure-new-model": {"pricing_model": None, "unknown_code": "pricing model Auction"},
        "azure-new-type": {"charge_type": "usage", "unknown_code": "charge type Toll"},
        "azure-rounding": {"charge_type": "adjustment", "service": "unknown"},
        "azure-old": {"service": "Bandwidth", "payer_account_id": "sub-f", "app": "relay"},
    },
)
