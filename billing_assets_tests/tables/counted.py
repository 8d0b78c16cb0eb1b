"""What counts in the raw tables, read as staging reads it, without the cost of a build."""

from decimal import Decimal

from billing_assets.ingest.store.raw_store import RawStore

_AMOUNTS = {
    "aws_cur_raw": "line_item_unblended_cost",
    "gcp_billing_raw": "cost",
    "azure_cost_raw": "cost",
    "alibaba_daily_raw": "amount_after_discount",
    "alibaba_monthly_raw": "amount_after_discount",
    "focus_cost_raw": "billed_cost",
}


def winning(table):
    return (
        f"billing_raw.{table} as lines inner join billing_raw.winning_slices as slices"
        f" using (part_id, usage_date, scope) where slices.raw_table = '{table}'"
    )


def by_day(rows, table="aws_cur_raw"):
    """`rows` runs a query. Days are MM-DD."""
    found = rows(f"select usage_date, sum({_AMOUNTS[table]}) from {winning(table)} group by usage_date")
    return {f"{day:%m-%d}": Decimal(total) for day, total in found}


def changed_days(site, change):
    """The days that `change` puts out of date."""
    before = RawStore(site.workspace).day_digests()
    change()
    after = RawStore(site.workspace).day_digests()
    return sorted(f"{day:%m-%d}" for day in {*before, *after} if before.get(day) != after.get(day))


def write_settings(site, *lines):
    site.write("home/billing.toml", "\n".join(lines))
