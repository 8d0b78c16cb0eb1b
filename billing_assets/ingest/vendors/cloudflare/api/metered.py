"""Metered usage: one charge per service, zone and charge period."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal

from billing_assets.ingest.api.days import ONE_DAY, Days, monthly_cycles
from billing_assets.ingest.vendors.cloudflare.api.account import Account
from billing_assets.ingest.vendors.cloudflare.api.charge import Charge
from billing_assets.ingest.vendors.cloudflare.api.replies import Usage

PREFIX = "usage:"
LAST_PLACE = Decimal("1e-9")


def metered_charges(account: Account, days: Days, today: date, earlier: list[Charge]) -> list[Charge]:
    """The charges that are new or restated. Repeating the rest every day would only swell the raw table."""
    current = {charge.key: charge for charge in _reported(account, days, today)}
    landed = {charge.key: charge for charge in earlier if charge.line_item_id.startswith(PREFIX)}
    changed = [charge for key, charge in current.items() if key not in landed or _differ(charge, landed[key])]
    # A service that is renamed comes back under another id. A day with no rows at all may just be unreported.
    reported_days = {start.date() for _, start in current if start.date() in days}
    gone = [old for key, old in landed.items() if key not in current and old.period_start.date() in reported_days]
    return changed + [old.withdrawn() for old in gone if old.amount_usd or old.quantity]


def _differ(new: Charge, old: Charge) -> bool:
    pairs = ((new.amount_usd, old.amount_usd), (new.quantity, old.quantity))
    return any(abs(Decimal(one or 0) - Decimal(other or 0)) >= LAST_PLACE for one, other in pairs)


def _reported(account: Account, days: Days, today: date) -> Iterator[Charge]:
    """A charge may come more than once, where subscriptions' cycles overlap; its last coming is the fullest."""
    info = account.usage_info()
    if not info.covered:
        account.api.progress(f"Cloudflare reports no metered usage for account {account.id}: only its plans are read")
        return
    anchors = {each.billing_cycle_anchor_timestamp.date() for each in info.subscriptions or ()}
    # A range without a cycle's first day is answered with nothing, so each cycle is asked for whole.
    cycles = {cycle for anchor in anchors for cycle in monthly_cycles(anchor, days)}
    for cycle in sorted(cycles, key=lambda cycle: (cycle.first, cycle.last)):
        seen: Counter[tuple[str, datetime]] = Counter()
        for usage in account.usage(cycle.first, min(cycle.last + ONE_DAY, today)):
            if usage.billing_currency.upper() != "USD":
                raise account.api.failure(f"usage is billed in {usage.billing_currency}", "Only USD can be pulled.")
            cycle_start = usage.billing_period_start.date()
            name = f"{usage.subscription_id or ''}:{cycle_start}:{usage.zone_id or ''}:{usage.service_name}"
            seen[name, usage.charge_period_start] += 1  # rows alike in all of these are still separate charges
            if _touches(usage, days):
                yield _charge(account.id, f"{PREFIX}{name}:{seen[name, usage.charge_period_start]}", usage)


def _touches(usage: Usage, days: Days) -> bool:
    start = usage.charge_period_start.date()
    return start in days or start < days.first < usage.charge_period_end.date()


def _charge(account_id: str, line_item_id: str, usage: Usage) -> Charge:
    return Charge(
        account_id=account_id,
        line_item_id=line_item_id,
        period_start=usage.charge_period_start,
        period_end=usage.charge_period_end,
        amount_usd=usage.contracted_cost,
        quantity=usage.consumed_quantity,
        unit=usage.consumed_unit or None,
        service=usage.service_family_name or usage.service_name,
        sku=usage.service_name,
        zone_id=usage.zone_id,
        description=usage.charge_description,
        raw_payload=usage.payload,
    )
