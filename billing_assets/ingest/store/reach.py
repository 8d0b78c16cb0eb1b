"""What a load can change. Ranking only that keeps a load as quick after years as on the first day."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date

from billing_assets.ingest.api.days import add_months
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.records import Delivery


@dataclass(frozen=True)
class Reach:
    """Deliveries are given by id."""

    affected: Collection[str]  # those whose state may change
    months: Collection[date] | None  # theirs, in which other slices may come to count. None is all.
    involved: Collection[str]  # those with days in these months


def whole_store(change: Change) -> Reach:
    return Reach(set(change.catalog.deliveries), None, set(change.catalog.deliveries))


def reach_of_load(change: Change) -> Reach:
    now, before = change.catalog.deliveries, change.committed.deliveries
    changed = [each for side in (now, before) for id_, each in side.items() if now.get(id_) != before.get(id_)]
    # Runs of an export and versions of a typed file concern each other, whatever their days.
    lines = {each.export for each in changed} | {each.edited_file for each in changed}
    kept = change.catalog.kept()
    changed += [each for each in kept if (each.export or each.edited_file or "") in lines]
    affected = changed + _with_days_in(kept, _months_of(changed))
    months = _months_of(affected)
    involved = affected + _with_days_in(kept, months)
    return Reach({each.id for each in affected}, months, {each.id for each in involved})


def _with_days_in(deliveries: Iterable[Delivery], months: set[date]) -> list[Delivery]:
    return [delivery for delivery in deliveries if months & _months_of([delivery])]


def _months_of(deliveries: Iterable[Delivery]) -> set[date]:
    months = set()
    for delivery in deliveries:
        month = delivery.first_day and delivery.first_day.replace(day=1)
        while month and delivery.last_day and month <= delivery.last_day:
            months.add(month)
            month = add_months(month, 1)
    return months
