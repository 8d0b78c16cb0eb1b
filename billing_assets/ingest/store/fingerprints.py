"""Knows content that was loaded before, under any name, packing or order of rows."""

from collections import defaultdict
from dataclasses import replace

from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.records import Catalog, Delivery, Member, State, digest


def counted(catalog: Catalog, delivery: Delivery) -> Delivery:
    """The delivery with what its members' rows show."""
    parts = [catalog.parts[member.part] for member in delivery.members]
    days = [day for part in parts for day in (part.first_day, part.last_day) if day]
    days += [delivery.covers.first_day, delivery.covers.last_day] if delivery.covers else []
    rows = sum(part.rows for part in parts)
    return replace(
        delivery,
        rows=rows,
        first_day=min(days, default=None),
        last_day=max(days, default=None),
        fingerprint=_fingerprint(rows, sum(part.row_digest for part in parts)) if rows else "",
        part_fingerprints=tuple(_fingerprint(part.rows, part.row_digest) for part in parts if part.rows),
    )


def identified(catalog: Catalog, delivery: Delivery) -> Delivery:
    """Counted, and with the id that follows from its members."""
    delivery = counted(catalog, replace(delivery, content=content_of(delivery)))
    return replace(delivery, id=digest(delivery.content, delivery.occasion, delivery.variant, delivery.first_day)[:12])


def content_of(delivery: Delivery) -> str:
    return digest(sorted(member.content for member in delivery.members))[:32]


def _fingerprint(rows: int, row_digest: int) -> str:
    return digest(rows, row_digest)[:16]


class LoadedBefore:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._holders: dict[str, set[str]] = defaultdict(set)
        for delivery in catalog.deliveries.values():
            self.add(delivery)

    def add(self, delivery: Delivery) -> None:
        for key in filter(None, (delivery.content, delivery.fingerprint, *delivery.part_fingerprints)):
            self._holders[key].add(delivery.id)

    def same_bytes(self, delivery: Delivery) -> list[Delivery]:
        return self._under(delivery, delivery.content)

    def same_rows(self, delivery: Delivery) -> list[Delivery]:
        """Where a file's name gives its day, the same bytes may be other rows."""
        twins = [each for each in self.same_bytes(delivery) if each.first_day == delivery.first_day]
        return twins + [
            each for each in self._under(delivery, delivery.fingerprint) if each.fingerprint == delivery.fingerprint
        ]

    def holding(self, delivery: Delivery) -> list[Delivery]:
        """Those that have all its parts among theirs. Within one series, fewer parts are the export's next run."""
        parts = set(delivery.part_fingerprints)
        return [
            each
            for each in self._under(delivery, min(parts, default=""))
            if parts <= set(each.part_fingerprints)
            and not each.waits
            and not (each.series and each.series == delivery.series)
        ]

    def _under(self, delivery: Delivery, key: str) -> list[Delivery]:
        return [
            other
            for other in filter(None, map(self._catalog.deliveries.get, sorted(self._holders.get(key, ()))))
            if other.table == delivery.table
            and delivery.occasion in (None, other.occasion)
            and (None in (other.variant, delivery.variant) or other.variant == delivery.variant)
        ]


def put_regrouped(change: Change, delivery: Delivery, members: list[Member]) -> None:
    """Make a delivery of `members`, like the one that they were in, unless they were loaded before."""
    catalog, sequence = change.catalog, max(member.sequence for member in members)
    ruling = delivery.ruling if sequence == delivery.sequence else None
    changes = replace(delivery, name=members[0].label, members=tuple(members), sequence=sequence, ruling=ruling)
    delivery, before = identified(catalog, changes), LoadedBefore(catalog)
    holders = [] if ruling else [*before.same_rows(delivery), *before.holding(delivery)]
    holder = next((each for each in holders if each.state not in (State.UNLOADED, State.WANTED)), None)
    if not holder:
        # This load may have joined it to other files, only to part them again.
        earlier = None if ruling else change.committed.deliveries.get(delivery.id)
        is_as_it_was = earlier and earlier.competes and earlier.is_compared
        change.put(
            replace(earlier, series=delivery.series, export=delivery.export, is_version_of=delivery.is_version_of)
            if earlier and is_as_it_was
            else delivery
        )
    for member in members:
        catalog.note_source(member, delivery=(holder or delivery).id)
