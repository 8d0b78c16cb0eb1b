"""Files that are named as parts, but are not: second downloads, and what an earlier run left behind."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePath

from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.fingerprints import put_regrouped
from billing_assets.ingest.store.part_names import missing_numbers, name_at, series_of
from billing_assets.ingest.store.records import Catalog, Delivery, Member
from billing_assets.ingest.store.report import listed
from billing_assets.ingest.store.shared_rows import SharedRows
from billing_assets.ingest.vendors import raw_tables


@dataclass(frozen=True)
class _Repeater:
    """A member whose charges the others hold too."""

    member: Member
    is_spare: bool  # it has nothing to add. Any other is a delivery of its own, and is ranked as one.
    runs_further: bool
    share: float

    @property
    def redundancy(self) -> tuple[object, ...]:
        """The greatest goes first, so that the newest version stays with the other parts."""
        member, number = self.member, name_at(self.member.location).number
        age = () if self.is_spare else (not self.runs_further, -member.sequence, self.share)
        return -member.generation, self.is_spare, age, number


def separate_versions(change: Change, delivery: Delivery) -> None:
    """Take out, one by one, the parts that repeat the rest."""
    catalog, shared, rest = change.catalog, SharedRows(change, delivery), list(delivery.members)
    taken_out = []
    while repeaters := [each for member in rest if (each := _as_repeater(catalog, shared, member, rest))]:
        taken_out.append(max(repeaters, key=lambda repeater: repeater.redundancy))
        rest.remove(taken_out[-1].member)
    if not taken_out:
        return
    del catalog.deliveries[delivery.id]
    put_regrouped(change, delivery, rest)
    names = listed([PurePath(member.label).name for member in rest])
    for each in taken_out:
        if each.is_spare and not delivery.ruling:
            reason = f"a copy, or left from an earlier run: its charges are also in {names}"
            catalog.note_source(each.member, set_aside=reason)
        else:
            version = replace(delivery, series=None, export=None, is_version_of=delivery.series)
            put_regrouped(change, version, [each.member])


def missing_parts(catalog: Catalog, delivery: Delivery) -> str | None:
    """People number files too: invoices, other months, or the same month again. Those have no gaps."""
    members, series = delivery.members, delivery.series
    names = [name_at(member.location) for member in members] if series else []
    is_typed = raw_tables()[delivery.table].rules.is_typed
    if not missing_numbers(names, from_the_start=not is_typed):
        return None
    if len(members) > 1 and not any(_of_its_months(catalog, member, list(members)) for member in members):
        return None
    if any(other.is_version_of == series for other in catalog.deliveries.values()):
        return None
    numbers = [name.number for name in names]
    copies = (
        name_at(each.location) for each in catalog.sources.values() if each.set_aside and series_of(each) == series
    )
    names += [name for name in copies if not name.is_padded and min(numbers) < name.number < max(numbers)]
    missing = missing_numbers(names, from_the_start=not is_typed)
    return f"it lacks part {listed(missing)}" if missing else None


def _as_repeater(catalog: Catalog, shared: SharedRows, member: Member, members: list[Member]) -> _Repeater | None:
    share = shared.share(member.part, {other.part for other in members if other is not member})
    if not share:
        return None
    name, others = name_at(member.location), _of_its_months(catalog, member, members)
    if share <= 0.5 and (
        name.is_padded or not any(shared.repeats_whole_days(member.part, each.part) for each in others)
    ):
        return None
    runs_further = all(_days(catalog, member)[1] > _days(catalog, other)[1] for other in others)
    if member.generation < max(other.generation for other in others):
        is_spare = True
    elif len(others) > 1:
        # Programs fill their parts from the first, so a spare one is the last.
        is_last = all(name.number > name_at(other.location).number for other in others)
        is_spare = not runs_further and is_last and (share == 1 or name.is_padded)
    else:
        is_a_twin = catalog.parts[member.part].rows == catalog.parts[others[0].part].rows
        is_spare = share == 1 and (is_a_twin or member.sequence == others[0].sequence)
    return _Repeater(member, is_spare, runs_further, share)


def _of_its_months(catalog: Catalog, member: Member, members: list[Member]) -> list[Member]:
    """The other members that have rows in a month that this one spans."""
    start, end = _days(catalog, member)
    spans = ((other, *_days(catalog, other)) for other in members if other is not member)
    return [other for other, its_start, its_end in spans if max(start, its_start).replace(day=1) <= min(end, its_end)]


def _days(catalog: Catalog, member: Member) -> tuple[date, date]:
    part = catalog.parts[member.part]
    return part.first_day or date.max, part.last_day or date.min
