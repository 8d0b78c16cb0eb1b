"""Plan fees: one charge a period for each subscription and each zone's plan."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import count, pairwise

from billing_assets.ingest.api.days import add_months
from billing_assets.ingest.vendors.cloudflare.api.account import Account
from billing_assets.ingest.vendors.cloudflare.api.charge import Charge
from billing_assets.ingest.vendors.cloudflare.api.replies import RatePlan, Subscription, Zone

ZONE_PLAN = "zone_plan"
ZONE_RATE_PLANS = {"free", "lite", "pro", "pro_plus", "business", "enterprise"}
STATED_PERIOD, ASSUMED_PERIOD = "period", "assumed period"  # a plan's unit
MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12, "annual": 12}
CALENDAR_START = datetime.combine(date(2001, 1, 1), time())  # a Monday, so weeks start there too


@dataclass(frozen=True)
class Fee:
    line_item_id: str
    service: str
    terms: Subscription
    zone: Zone | None = None


def plan_charges(account: Account, today: date, earlier: list[Charge]) -> list[Charge]:
    history = defaultdict(list)
    for charge in earlier:
        history[charge.line_item_id].append(charge)
    return [charge for fee in _fees(account) for charge in _charges(account.id, fee, today, history[fee.line_item_id])]


def _fees(account: Account) -> list[Fee]:
    """Subscriptions can miss or repeat a zone's plan, so each zone claims its own, and only the rest stand alone."""
    listed = {terms.id: terms for terms in account.subscriptions()}
    own = [(zone, account.zone_subscription(zone.id)) for zone in account.zones()]
    claimed = {terms.id for _, terms in own if terms}
    unclaimed = [terms for terms in listed.values() if terms.id not in claimed]
    fees = []
    for zone, terms in own:
        repeats = [each for each in unclaimed if each.zone_id == zone.id and _is_zone_plan(each)]
        if not repeats and not (terms and terms.id in listed):  # it may be listed without its zone
            repeats = [each for each in unclaimed if not each.zone_id and each.rate_plan.id == zone.plan.legacy_id][:1]
        unclaimed = [each for each in unclaimed if each not in repeats]
        sources = (terms, *sorted(repeats, key=_currentness, reverse=True))
        best = next((each for each in sources if each and each.price is not None), None)
        fees.append(Fee(f"{ZONE_PLAN}:{zone.id}", ZONE_PLAN, best or _terms_of_plan(account, zone), zone))
    return fees + list({fee.line_item_id: fee for fee in map(_lone_fee, sorted(unclaimed, key=_currentness))}.values())


def _lone_fee(terms: Subscription) -> Fee:
    # A deleted zone's plan can outlive it here, and must keep its id.
    if terms.zone_id and _is_zone_plan(terms):
        return Fee(f"{ZONE_PLAN}:{terms.zone_id}", ZONE_PLAN, terms)
    return Fee(f"subscription:{terms.id}", terms.rate_plan.public_name or terms.rate_plan.id or "subscription", terms)


def _is_zone_plan(terms: Subscription) -> bool:
    """As against an add-on to a zone, which is a fee of its own."""
    return terms.rate_plan.id.lower().removeprefix("partners_") in ZONE_RATE_PLANS


def _currentness(terms: Subscription) -> tuple[bool, datetime]:
    return terms.state not in ("Cancelled", "Expired", "Failed"), terms.current_period_start or CALENDAR_START


def _terms_of_plan(account: Account, zone: Zone) -> Subscription:
    plan = zone.plan
    if plan.price and (plan.currency or "USD").upper() != "USD":
        raise account.api.failure(f"the plan of {zone.name} is in {plan.currency}", "Only USD can be pulled.")
    rate_plan = RatePlan(id=plan.legacy_id or "", public_name=plan.name)
    return Subscription(id=zone.id, price=plan.price, frequency=plan.frequency, rate_plan=rate_plan)


def _charges(account_id: str, fee: Fee, today: date, earlier: list[Charge]) -> Iterator[Charge]:
    terms = fee.terms
    if not _is_billed(terms, today):
        # A payment that fails takes back the period that an earlier snapshot counted.
        if terms.state == "Failed":
            yield from (old.withdrawn() for old in earlier if old.period_start == terms.current_period_start)
        return
    paid = [old for old in earlier if old.amount_usd]
    start, end = terms.current_period_start, terms.current_period_end
    if start is None:
        latest = max(paid, key=lambda old: old.period_start, default=None)
        start, end = _assumed_period(latest.period_start if latest else CALENDAR_START, terms.frequency, today)
    stated = {old.period_start for old in paid if old.unit == STATED_PERIOD} | {terms.current_period_start}
    names = (terms.rate_plan.public_name, fee.zone.name if fee.zone else None)
    yield Charge(
        account_id=account_id,
        line_item_id=fee.line_item_id,
        period_start=start,
        period_end=end,
        amount_usd=terms.price or Decimal(0),
        quantity=Decimal(1),
        unit=STATED_PERIOD if start in stated else ASSUMED_PERIOD,
        service=fee.service,
        sku=terms.rate_plan.id or None,
        zone_id=fee.zone.id if fee.zone else terms.zone_id,
        description=" for ".join(name for name in names if name) or None,
        raw_payload=terms.payload,
    )
    if terms.current_period_start:
        guesses = (old for old in paid if old.unit == ASSUMED_PERIOD and old.period_start != start)
        yield from (old.withdrawn() for old in guesses if old.period_end and old.period_end > start)


def _is_billed(terms: Subscription, today: date) -> bool:
    if terms.state == "Cancelled":  # paid in advance, to the end of its period
        return bool(terms.price and terms.current_period_end and terms.current_period_end.date() > today)
    return bool(terms.price) and terms.state not in ("Trial", "Failed", "Expired")


def _assumed_period(anchor: datetime, frequency: str | None, today: date) -> tuple[datetime, datetime]:
    """The period that holds today, counting on from `anchor`. Without one, every snapshot would be a charge."""
    if frequency == "weekly":
        starts = (anchor + timedelta(weeks=weeks) for weeks in count())
    else:
        starts = (add_months(anchor, months) for months in count(step=MONTHS.get(frequency or "", 1)))
    return next((start, end) for start, end in pairwise(starts) if end.date() > today)
