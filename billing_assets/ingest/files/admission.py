"""Makes a delivery of a set of files, unless it was loaded before."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from billing_assets.ingest.files.manifests import Manifest
from billing_assets.ingest.files.parts import member_for, stage
from billing_assets.ingest.files.sources import Arrival
from billing_assets.ingest.raw_table import RawTable
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.records import Coverage, Delivery, Member, State, digest
from billing_assets.ingest.store.report import Entry, LoadReport, Outcome
from billing_assets.ingest.store.summaries import first_variant
from billing_assets.ingest.vendors import raw_tables


@dataclass
class Offer:
    """Files that belong together."""

    name: str
    arrivals: list[Arrival] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)  # of the arrivals, and of parts that the store has already
    manifest: Manifest | None = None
    series: str | None = None
    export: str | None = None

    def add(self, arrival: Arrival, generation: int = 0) -> None:
        self.arrivals.append(arrival)
        self.members.append(replace(member_for(arrival, self.members), generation=generation))


class Admission:
    """The deliveries of one load."""

    def __init__(
        self, change: Change, exported_at: datetime | None, covers: Coverage | None, retake_unloaded: bool
    ) -> None:
        self.change = change
        self.report = LoadReport()
        self.sequence = 1 + max((delivery.sequence for delivery in change.catalog.deliveries.values()), default=0)
        self._exported_at, self.covers, self._retake_unloaded = exported_at, covers, retake_unloaded
        self._now = datetime.now(UTC)
        self._by_content: dict[str, list[str]] = defaultdict(list)
        for delivery in change.catalog.deliveries.values():
            self._by_content[delivery.content].append(delivery.id)

    def is_settled(self, arrival: Arrival) -> bool:
        """Whether this very file was dealt with before, and there is no call to take it again."""
        delivery = self.change.catalog.deliveries.get(arrival.source.delivery or "")
        return delivery is not None and not self._takes_again(delivery) and not (self._exported_at or self.covers)

    def pass_over(self, arrivals: list[Arrival], delivery: Delivery) -> Entry:
        outcome = Outcome.LEFT_OUT if delivery.state is State.UNLOADED else Outcome.KNOWN
        return self._enter(arrivals, delivery, outcome)

    def admit(self, offer: Offer) -> Entry:
        entry = self._admit(offer)
        sources = self.change.catalog.sources
        for member in offer.members:
            if (source := sources.get(member.location)) and source.content == member.content:
                sources[member.location] = replace(source, delivery=entry.delivery.id, set_aside=None)
        return entry

    def _admit(self, offer: Offer) -> Entry:
        delivery = self._outline(offer)
        # Where a file's name gives its day, only the rows show whether the same bytes are the same charges.
        known = None if offer.arrivals[0].source.from_name else self._known(delivery, by_days=False)
        if not known or self._takes_again(known):
            delivery = self._with_rows(delivery, offer)
            known = self._known(delivery, by_days=True)
        if known and not self._takes_again(known):
            return self.pass_over(offer.arrivals, known)
        if known and known.state is State.WANTED:
            delivery = replace(known, members=delivery.members, state=State.SUPERSEDED)
        self.change.put(delivery)
        self._by_content[delivery.content].append(delivery.id)
        return self._enter(offer.arrivals, delivery, Outcome.LOADED)

    def _outline(self, offer: Offer) -> Delivery:
        """What is known of the delivery without reading its rows."""
        source, manifest = offer.arrivals[0].source, offer.manifest
        table = raw_tables()[source.table]
        occasion = (manifest.export, manifest.run) if manifest else (self._exported_at, self.covers)
        return Delivery(
            id="",
            name=offer.name,
            table=table.name,
            layout=source.layout,
            content=digest(sorted(member.content for member in offer.members))[:32],
            occasion=digest(occasion)[:32] if any(occasion) else None,
            sequence=self.sequence,
            loaded_at=self._now,
            members=tuple(offer.members),
            variant=_stated_variant(table, manifest) or _hinted_variant(table, offer.arrivals),
            exported_at=(manifest and manifest.exported_at) or self._exported_at,
            covers=self.covers,
            export=offer.export,
            is_latest_run=manifest.is_current if manifest else offer.series is not None,
            series=offer.series,
        )

    def _with_rows(self, outline: Delivery, offer: Offer) -> Delivery:
        part_ids = {member.location: member.part for member in offer.members}
        for arrival in offer.arrivals:
            stage(self.change, arrival, part_ids[arrival.source.location])
        parts = [self.change.catalog.parts[member.part] for member in offer.members]
        table = raw_tables()[outline.table]
        by_rows = first_variant(table, {part.variant for part in parts})
        variant = _stated_variant(table, offer.manifest) or by_rows or outline.variant
        days = [day for part in parts for day in (part.first_day, part.last_day) if day]
        days += [self.covers.first_day, self.covers.last_day] if self.covers else []
        return replace(
            outline,
            id=digest(outline.content, outline.occasion, variant, min(days, default=None))[:12],
            rows=sum(part.rows for part in parts),
            first_day=min(days, default=None),
            last_day=max(days, default=None),
            variant=variant,
        )

    def _known(self, delivery: Delivery, *, by_days: bool) -> Delivery | None:
        twins = [
            twin
            for twin in filter(None, map(self.change.catalog.deliveries.get, self._by_content[delivery.content]))
            if delivery.occasion in (None, twin.occasion)
            and (None in (twin.variant, delivery.variant) or twin.variant == delivery.variant)
            and (not by_days or twin.first_day == delivery.first_day)
        ]
        return min(twins, key=self._takes_again, default=None)

    def _takes_again(self, delivery: Delivery) -> bool:
        return delivery.state is State.WANTED or (delivery.state is State.UNLOADED and self._retake_unloaded)

    def _enter(self, arrivals: list[Arrival], delivery: Delivery, outcome: Outcome) -> Entry:
        for arrival in arrivals:
            self.change.catalog.sources[arrival.source.location] = replace(arrival.source, delivery=delivery.id)
        entry = Entry(tuple(arrival.label for arrival in arrivals), delivery, outcome)
        self.report.entries.append(entry)
        return entry


def _stated_variant(table: RawTable, manifest: Manifest | None) -> str | None:
    return table.variants.by_manifest.get(manifest.export_type or "") if table.variants and manifest else None


def _hinted_variant(table: RawTable, arrivals: Iterable[Arrival]) -> str | None:
    paths = [arrival.context.lower() for arrival in arrivals]
    hints = table.variants.by_path.items() if table.variants else ()
    return next((name for pattern, name in hints if any(re.search(pattern, path) for path in paths)), None)
