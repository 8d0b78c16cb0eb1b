"""Splits a run that is more than the warehouse takes in one statement."""

from dataclasses import replace

from billing_assets.build.plan import Plan


def in_batches(plan: Plan, most_months: int | None) -> list[Plan]:
    """Oldest first, by whole months, since some tables replace those. Only the first batch makes tables anew."""
    months = sorted({day.replace(day=1) for day in plan.days})
    if most_months is None or len(months) <= most_months:
        return [plan]
    batches = []
    for start in range(0, len(months), most_months):
        chosen = set(months[start : start + most_months])
        days = frozenset(day for day in plan.days if day.replace(day=1) in chosen)
        batch = replace(plan, days=days, raw_days=plan.raw_days & days)
        batches.append(replace(batch, from_nothing=False, with_views=False) if start else batch)
    return batches
