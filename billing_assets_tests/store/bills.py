"""Tiny bills, and a store to load them into. A bill is {day of March: amount}."""

import json
from decimal import Decimal
from pathlib import Path

import duckdb

from billing_assets.ingest.files.load import load
from billing_assets.ingest.store.delivery_check import delivery_warnings
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.workspace.folder import Workspace

AMOUNTS = {
    "aws_cur_raw": "line_item_unblended_cost",
    "azure_cost_raw": "cost",
    "gcp_billing_raw": "cost",
    "anthropic_cost_raw": "coalesce(cost_usd, amount_cents * 0.01)",
    "github_usage_raw": "net_amount",
    "focus_cost_raw": "billed_cost",
    "plain_charges_raw": "amount",
    "cloudflare_invoice_line_items_raw": "amount_usd",
    "alibaba_daily_raw": "list_price",
    "alibaba_monthly_raw": "list_price",
}
SHOP, LAB = "000000000011", "000000000022"


def lines(header, *rows):
    return "\n".join((header, *(",".join(map(str, row)) for row in rows))) + "\n"


def joined(first, *others):
    return first + "".join(other.split("\n", 1)[1] for other in others)


def cur(amounts, account=SHOP, month=3, period=None, payer="000000000099", line_id="a", resource="i-1"):
    return lines(
        "identity_line_item_id,bill_payer_account_id,bill_billing_period_start_date,line_item_usage_account_id,"
        "line_item_line_item_type,line_item_usage_start_date,line_item_resource_id,line_item_currency_code,"
        "line_item_unblended_cost",
        *(
            (line_id, payer, f"2026-{period or month:02}-01", account, "Usage", at, resource, "USD", amount)
            for day, amount in amounts.items()
            for at in [f"2026-{month:02}-{day:02}T00:00:00Z"]
        ),
    )


def azure(amounts, subscription="sub-a", charge="Usage", pricing="OnDemand"):
    return lines(
        "BillingAccountId,SubscriptionId,Date,CostInBillingCurrency,BillingCurrencyCode,ChargeType,PricingModel",
        *((42, subscription, f"2026-03-{day:02}", amount, "USD", charge, pricing) for day, amount in amounts.items()),
    )


def focus(amounts, provider="AWS", account=SHOP):
    return lines(
        "ProviderName,BillingAccountId,SubAccountId,ChargePeriodStart,BilledCost,BillingCurrency",
        *((provider, 42, account, f"2026-03-{day:02}T00:00:00Z", amount, "USD") for day, amount in amounts.items()),
    )


def plain(amounts, service="mail", vendor="resend", account="team"):
    return lines(
        "vendor,date,service,amount,currency,account_id",
        *((vendor, f"2026-03-{day:02}", service, amount, "USD", account) for day, amount in amounts.items()),
    )


def alibaba(amounts):
    return lines(
        "partition_date,account_id,product_code,instance_id,list_price,discount_amount,coupon_deduction,"
        "amount_after_discount,pricing_currency",
        *((f"2026-03-{day:02}", 77, "ecs", "i-1", amount, 0, 0, amount, "USD") for day, amount in amounts.items()),
    )


def gcp(amounts, exported=10, **fields):
    rows = (
        {
            "billing_account_id": "0A-0B",
            "service": {"description": "Storage"},
            "sku": {"description": "Bytes"},
            "usage_start_time": f"2026-03-{day:02} 08:00:00 UTC",
            "export_time": f"2026-03-{exported:02} 01:00:00 UTC",
            "cost": amount,
            "currency": "USD",
            "invoice": {"month": "202603"},
            **fields,
        }
        for day, amount in amounts.items()
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


class Desk:
    """A workspace, with the user's files beside it."""

    def __init__(self, root: Path):
        self.root = root
        (root / "home").mkdir(parents=True)
        self.keep(3)

    def keep(self, superseded):
        settings = f"[raw]\nkeep_superseded = {superseded}\n[warehouse]\nthreads = 1\n"
        (self.root / "home/billing.toml").write_text(settings)
        self.workspace = Workspace(self.root / "home")
        self.store = RawStore(self.workspace)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def load(self, *names, **options):
        return load(self.workspace, [self.root / name for name in names], **options)

    def deliver(self, files, **options):
        """Write the files, and load the first folder of each path."""
        self.write(files)
        return self.load(*dict.fromkeys(name.split("/")[0] for name in files), **options)

    def totals(self, *keys):
        """The winning rows' amounts, summed by expressions over winning_slices."""
        files, state, totals = self.store.files(), self.workspace.state_dir, {}
        for table, parts in files.parts.items():
            rows = duckdb.execute(
                f"select {', '.join(keys)}, sum({AMOUNTS[table]}) from read_parquet(?) as raw"
                " join read_parquet(?) as slices using (part_id, usage_date, scope) group by all",
                [[str(state / path) for path in parts.values()], str(state / files.winning_slices)],
            ).fetchall()
            for *key, amount in rows:
                key = key[0] if len(keys) == 1 else tuple(key)
                totals[key] = totals.get(key, Decimal(0)) + amount
        return totals

    def days(self):
        return self.totals("day(usage_date)")

    def total(self):
        return sum(self.days().values())

    def warnings(self):
        return delivery_warnings(self.workspace)

    def stored_files(self):
        raw = self.workspace.raw_dir
        return sorted(str(path.relative_to(raw)) for path in raw.rglob("*") if path.is_file())


def services(amounts, days=(1, 2), resource="r", account=SHOP):
    """An AWS report with the same amount for each service on each day."""
    return lines(
        "bill_payer_account_id,line_item_usage_account_id,line_item_line_item_type,line_item_usage_start_date,"
        "line_item_product_code,line_item_resource_id,line_item_unblended_cost",
        *(
            ("000000000099", account, "Usage", f"2026-03-{day:02}", service, resource, amount)
            for day in days
            for service, amount in amounts.items()
        ),
    )


def page(instances, total, day=2, amount=1):
    """A page of Alibaba's API."""
    item = {"BillingDate": f"2026-03-{day:02}", "OwnerID": "77", "ProductCode": "ecs", "Currency": "USD"}
    items = [item | {"InstanceID": name, "PretaxGrossAmount": amount, "PretaxAmount": amount} for name in instances]
    return json.dumps({"Data": {"AccountID": "77", "TotalCount": total, "Items": items}})
