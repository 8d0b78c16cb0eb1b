"""Files that are named as parts, but are not: second downloads, and what an earlier run left behind."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import PurePath

from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.fingerprints import put_regrouped
from billing_assets.ingest.store.part_names import missing_numbers, name_at, series_of
from billing_assets.ingest.store.records import Catalog, Delivery, Member
from billing_assets.ingest.store.report import listed
from billing_assets.ingest.store.shared_rows import SharedRows


def separate_versions(change: Change, delivery: Delivery) -> None:
    """Take out, one by one, the parts that repeat the rest."""
    catalog, shared, rest = change.catalog, SharedRows(change, delivery), list(delivery.members)
    spares, versions = list[Member](), list[Member]()
    while found := _most_redundant(catalog, shared, rest):
        member, share = found
        rest.remove(member)
        (spares if _is_spare(catalog, member, share, rest) and not delivery.ruling else versions).append(member)
    if not spares and not versions:
        return
    del catalog.deliveries[delivery.id]
    put_regrouped(change, delivery, rest)
    for member in versions:
        put_regrouped(change, replace(delivery, series=None, export=None, is_version_of=delivery.series), [member])
    names = listed([PurePath(member.label).name for member in rest])
    for member in spares:
        catalog.note_source(member, set_aside=f"a copy, or left from an earlier run: its charges are also in {names}")


def missing_parts(catalog: Catalog, delivery: Delivery) -> str | None:
    if not delivery.series:
        return None
    names = [name_at(member.location) for member in delivery.members]
    if not all(name.is_padded for name in names):
        # People number their downloads too: of other months, or of the same one again.
        if not _share_a_month(catalog, delivery.members):
            return None
        taken = [
            name_at(source.location) for source in catalog.sources.values() if series_of(source) == delivery.series
        ]
        numbers = [name.number for name in names]
        names += [name for name in taken if min(numbers) < name.number < max(numbers)]
    missing = missing_numbers(names)
    return f"it lacks part {listed(missing)}" if missing else None


def _most_redundant(catalog: Catalog, shared: SharedRows, members: list[Member]) -> tuple[Member, float] | None:
    candidates = []
    for member in members:
        others = {other.part for other in members if other is not member}
        name, share = name_at(member.location), shared.share(member.part, others)
        overlaps = share and not name.is_padded and any(shared.repeats_whole_days(member.part, each) for each in others)
        if share > 0.5 or overlaps:
            # Programs fill their parts from the first, so a spare one is the last. People's downloads grow.
            age = (-_last_day(catalog, [member]).toordinal(), -member.sequence)
            order = (-member.generation, name.number if name.is_padded else (), share, age, name.number)
            candidates.append((order, member, share))
    return max(candidates, key=lambda candidate: candidate[0])[1:] if candidates else None


def _is_spare(catalog: Catalog, member: Member, share: float, rest: list[Member]) -> bool:
    """Whether it has nothing to add. Any other version is a delivery of its own, and is ranked as one."""
    if member.generation < max(other.generation for other in rest):
        return True
    if _last_day(catalog, [member]) > _last_day(catalog, rest):
        return False
    if len(rest) > 1:
        return share == 1 or name_at(member.location).is_padded
    is_a_twin = catalog.parts[member.part].rows == catalog.parts[rest[0].part].rows
    return share == 1 and (is_a_twin or member.sequence == rest[0].sequence)


def _last_day(catalog: Catalog, members: Iterable[Member]) -> date:
    return max(catalog.parts[member.part].last_day or date.min for member in members)


def _share_a_month(catalog: Catalog, members: Iterable[Member]) -> bool:
    parts = (catalog.parts[member.part] for member in members)
    spans = sorted((part.first_day.replace(day=1), part.last_day) for part in parts if part.first_day and part.last_day)
    return any(later_start <= end for (_, end), (later_start, _) in pairwise(spans))
