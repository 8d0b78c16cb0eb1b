"""A vendor's files that are no exports: what its bucket also holds, and what people download first."""

import json

import pytest

from billing_assets.ingest.reading import Skipped, recognise
from billing_assets_tests.support import as_csv, cur_line

PRICE_SHEET = "billingAccountId,billingCurrency,meterId,meterCategory,unitPrice,basePrice,effectiveStartDate\n"
AZURE_USAGE = "SubscriptionName,SubscriptionGuid,Date,ResourceGuid,ServiceName,ServiceResource,Quantity,Cost"

EXTRAS = {
    "price sheet": PRICE_SHEET,
    "reservation details": "InstanceId,ReservationOrderId,ReservationId,ReservedHours,UsageDate,UsedHours\n",
    "reservation recommendations": "Cost With No ReservedInstances,LookBackPeriod,MeterID,Net Savings,SubscriptionId\n",
    "reservation transactions": "Amount,Currency,EventDate,EventType,ReservationOrderId\n",
    "carbon": "usage_account_id,model_version,total_mbm_emissions_value\n",
    "savings recommendations": "account_id,action_type,recommendation_id\n",
    "usage report": "lineItem/referenceNo,lineItem/intervalUsageStart,usage/consumedQuantity\n",
    "price list": '{"billing_account_id": "0A", "pricing_as_of_time": "2026-03-01", "list_price": {}}\n',
}


@pytest.mark.parametrize(("says", "content"), EXTRAS.items(), ids=EXTRAS)
def test_a_buckets_extras_are_skipped_by_their_name(reader, says, content):
    (found,) = recognise(reader.write(content))
    assert isinstance(found, Skipped)
    assert says in found.reason


def test_a_status_table_is_skipped_only_under_awss_name_for_it(reader):
    status = reader.parquet("select 'READY' as status")
    assert "known billing export" in reader.refusal(status, "other.parquet")
    assert isinstance(recognise(reader.write(status, "cost_and_usage_data_status.parquet"))[0], Skipped)


def test_a_price_sheet_with_its_own_manifest_does_not_stop_the_bills(site):
    run = "prices/20260301-20260331/202603050000/run"
    manifest = {
        "exportConfig": {"exportName": "prices", "type": "PriceSheet"},
        "runInfo": {"submittedTime": "2026-03-05T00:00:00Z", "runId": "run"},
        "blobs": [{"blobName": f"{run}/part_0_0001.csv", "dataRowCount": 1}],
    }
    site.write(f"bucket/{run}/manifest.json", json.dumps(manifest))
    site.write(f"bucket/{run}/part_0_0001.csv", f"{PRICE_SHEET}1,USD,m,VM,2,2,03/01/2026\n")
    site.write("bucket/cur.csv", as_csv([cur_line("2026-03-01", 5)]))
    said = " ".join(site.billing("load", "bucket").stdout.split())
    assert "price sheet" in said
    assert "AWS Cost and Usage Report" in said


OLD_REPLY = {"Data": {"BillingCycle": "2026-03", "PageNum": 1, "Items": {"Item": [{"PretaxAmount": 1}]}}}
MONTHLY_REPLY = {"Data": {"Items": [{"ProductCode": "ecs", "PretaxAmount": 1, "Currency": "CNY", "BillingDate": ""}]}}
FIRST_TRIES = {
    "Cost Explorer": ('"Service","S3($)","Total costs($)"\n"Service total","1","1"\n', "Data Exports"),
    "Cost Explorer's API": ('{"ResultsByTime": [{"Total": {}}]}', "Data Exports"),
    "AWS's Bills page": ("InvoiceID,PayerAccountId,LinkedAccountId,RecordType,TotalCost\n", "Data Exports"),
    "AzureUsage.csv": (f"{AZURE_USAGE}\n", "Cost and usage details"),
    "cost analysis by day": ("UsageDate,CostUSD,Cost,Currency\n", "Cost and usage details"),
    "cost analysis by resource": ("ResourceId,ResourceType,Cost,CostUSD,Currency\n", "Cost and usage details"),
    "Oracle": ("lineItem/intervalUsageStart,usage/consumedQuantity,cost/myCost\n", "FOCUS reports"),
    "Google's reports": ("Service description,Cost ($),Unrounded subtotal ($)\n", "export to BigQuery"),
    "QueryInstanceBill": (json.dumps(OLD_REPLY), "older QueryInstanceBill.\nSave the replies of DescribeInstanceBill"),
    "Alibaba by month": (json.dumps(MONTHLY_REPLY), "Granularity=DAILY"),
}


@pytest.mark.parametrize(("content", "way_out"), FIRST_TRIES.values(), ids=FIRST_TRIES)
def test_a_download_that_is_no_export_is_refused_with_the_one_to_load(reader, content, way_out):
    assert way_out in reader.refusal(content)


def test_azures_usage_summary_loads_once_it_has_a_currency(reader):
    content = f"{AZURE_USAGE},Currency\nShop,s,3/4/2026,r,Storage,Disk,1,2.5,EUR\n"
    assert reader.rows(content, "usage_date::varchar, cost, billing_currency") == [("2026-03-04", 2.5, "EUR")]
