"""Deliveries that are made by the names of their parts, which may arrive over several loads.

Each load that brings a new or rewritten part makes a delivery of those parts and the ones that still stand.
Where it only completes the delivery before it, that one is forgotten. Otherwise it is that export's next run.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePath

from billing_assets.ingest.files.admission import Admission, Offer
from billing_assets.ingest.files.part_names import PartName, part_name
from billing_assets.ingest.files.parts import member_for, stage
from billing_assets.ingest.files.sources import Arrival, stamp_of
from billing_assets.ingest.raw_table import Replacement
from billing_assets.ingest.store.overlap import has_moved, is_another_extract, share_a_bill
from billing_assets.ingest.store.records import Delivery, Member, Source
from billing_assets.ingest.store.report import Outcome, SkippedFile
from billing_assets.ingest.vendors import raw_tables


def series_of(source: Source) -> str | None:
    location = PurePath(source.location)
    name = part_name(location.name)
    return f"{source.table}|{location.parent}|{name.stem}" if name else None


def admit_parts(admission: Admission, series: str, arrivals: list[Arrival]) -> None:
    arrivals = sorted(arrivals, key=lambda arrival: _name(arrival.source.location).number)
    fresh = [arrival for arrival in arrivals if not (arrival.source.set_aside or admission.is_settled(arrival))]
    entered = _NextParts(admission, series, fresh).admit() if fresh else set()
    unchanged: dict[str, list[Arrival]] = {}
    for arrival in arrivals:
        source = admission.change.catalog.sources[arrival.source.location]
        if source.set_aside:
            admission.report.skipped.append(SkippedFile(arrival.label, source.set_aside))
        elif source.delivery and source.location not in entered:
            unchanged.setdefault(source.delivery, []).append(arrival)
    for delivery, its_parts in unchanged.items():
        admission.pass_over(its_parts, admission.change.catalog.deliveries[delivery])


class _NextParts:
    """The new and rewritten parts of one series."""

    def __init__(self, admission: Admission, series: str, fresh: list[Arrival]) -> None:
        self._admission, self._change, self._catalog = admission, admission.change, admission.change.catalog
        self._series, self._fresh = series, fresh
        self._locations = {arrival.source.location for arrival in fresh}
        self._only_appends = raw_tables()[fresh[0].source.table].replacement is Replacement.BATCH
        self._earlier = self._continued()
        self._before = {member.location: member for delivery in self._earlier for member in delivery.members}
        self._rewritten = [member for member in self._before.values() if member.location in self._locations]

    def admit(self) -> set[str]:
        """Returns the locations of the delivery's parts."""
        offer = self._assemble()
        entry = self._admission.admit(offer)
        if entry.outcome is Outcome.LOADED:
            self._succeed(offer.export)
        elif entry.outcome is Outcome.KNOWN and entry.delivery.series != self._series:
            # The first parts of a copy looked like news. With the last, it proves to be a known delivery.
            self._forget_unfinished()
        return {member.location for member in offer.members}

    def _continued(self) -> list[Delivery]:
        """The deliveries that these parts carry on. Another month or another export may reuse their names."""
        standing = [each for each in self._catalog.kept() if each.series == self._series and each.competes]
        if not standing:
            return []
        standing.sort(key=lambda delivery: delivery.sequence)
        latest, parts = standing[-1], self._fresh_parts()
        # Rows move between parts, so among several parts only the payer tells one export from another.
        related = [
            delivery
            for delivery in (standing[-1:] if self._only_appends else standing)
            if share_a_bill(self._change, parts, _parts(delivery.members), by_account=len(delivery.members) == 1)
        ]
        only_adds = self._locations.isdisjoint(member.location for member in latest.members)
        # Spare parts are blanked when a run shrinks. A blank first part is more likely the start of a new month.
        has_rows = any(self._catalog.parts[part].rows for part in parts)
        blanks_spares = not has_rows and latest.members[0].location not in self._locations
        return related or ([latest] if only_adds or blanks_spares else [])

    def _assemble(self) -> Offer:
        others = [member for member in self._before.values() if member.location not in self._locations]
        offer = Offer("", members=[member for member in others if self._still_stands(member)], series=self._series)
        for arrival in (*self._fresh, *self._siblings_held_elsewhere()):
            source, old = arrival.source, self._before.get(arrival.source.location)
            twin = next((member for member in offer.members if member.content == source.content), None)
            if twin and not old and not _name(source.location).is_padded:
                self._admission.report.notes.append(
                    f"{arrival.label} has the same rows as {twin.label}, and both count as parts of one export."
                    " If it is a second download, unload this delivery, delete the file and load again."
                )
            offer.add(arrival, old.generation + 1 if old else self._generation())
        offer.members.sort(key=lambda member: _name(member.location).number)
        offer.name = offer.members[0].label
        if not self._only_appends:
            offer.export = self._earlier[-1].export if self._earlier else f"{self._series}|{self._admission.sequence}"
        return offer

    def _generation(self) -> int:
        """That of the run whose parts are arriving."""
        rewritten = [member.generation + 1 for member in self._rewritten]
        return max((*rewritten, *(member.generation for member in self._before.values())), default=0)

    def _still_stands(self, member: Member) -> bool:
        """An export that overwrites itself may need fewer parts than last time. The rest must not count on."""
        if not self._rewritten or member.generation > min(part.generation for part in self._rewritten):
            return True
        notes, source = self._admission.report.notes, self._catalog.sources.get(member.location)
        old, new = _parts(self._rewritten), self._fresh_parts()
        if self._only_appends and is_another_extract(self._change, member.part, old, new):
            if source:  # its batches still count, through the delivery that brought it
                self._catalog.sources[member.location] = replace(source, set_aside="loaded with an earlier extract")
            return False
        is_spare = _name(member.location).number > _name(self._fresh[-1].source.location).number
        if is_spare and not (source and Path(source.path).exists()):
            notes.append(f"{member.label} no longer counts: it is gone, and the parts before it were written again.")
            self._catalog.sources.pop(member.location, None)
            return False
        if source and has_moved(self._change, member.part, old, new):
            reason = "left from an earlier run: its rows are now in the other parts"
            self._catalog.sources[member.location] = replace(source, set_aside=reason)
            notes.append(f"{member.label} no longer counts. It is {reason}.")
            return False
        if is_spare:
            notes.append(
                f"{member.label} still counts, though the parts before it were written again."
                " If it is left from an earlier run, unload this delivery, delete the file and load again."
            )
        return True

    def _siblings_held_elsewhere(self) -> list[Arrival]:
        """Earlier parts with no delivery here: they matched one under another name, or theirs is gone."""
        shown = PurePath(self._fresh[0].label)
        folder = str(PurePath(self._fresh[0].source.location).parent)
        only_adds = self._locations.isdisjoint(self._catalog.sources)
        if self._only_appends and not only_adds:
            return []
        siblings = [
            Arrival(source, str(shown.with_name(PurePath(location).name)))
            for location, source in self._catalog.sources.items()
            if folder in location and location not in self._locations and location not in self._before
            if series_of(source) == self._series and self._is_stray(source)
        ]
        return [
            sibling
            for sibling in siblings
            if only_adds or share_a_bill(self._change, self._fresh_parts(), [self._stage(sibling)], by_account=False)
        ]

    def _is_stray(self, source: Source) -> bool:
        holder = self._catalog.deliveries.get(source.delivery or "")
        if source.set_aside or (holder and holder.is_kept and holder.series == self._series):
            return False
        is_stored = member_for(Arrival(source, ""), ()).part in self._catalog.parts
        return stamp_of(Path(source.path)) == source.stamp or (is_stored and not self._earlier)

    def _succeed(self, export: str | None) -> None:
        self._forget_unfinished()
        exports = {delivery.export for delivery in self._earlier} - {None}
        for delivery in self._catalog.kept():
            if delivery.export in exports:
                self._change.put(replace(delivery, export=export))

    def _forget_unfinished(self) -> None:
        """Half a run is no delivery to go back to. It is half if these parts are ones that it still lacked."""
        for delivery in self._earlier:
            generation = max(member.generation for member in delivery.members)
            if all(member.generation < generation for member in delivery.members if member.location in self._locations):
                del self._catalog.deliveries[delivery.id]

    def _fresh_parts(self) -> list[str]:
        return [self._stage(arrival) for arrival in self._fresh]

    def _stage(self, arrival: Arrival) -> str:
        return stage(self._change, arrival, member_for(arrival, ()).part).id


def _parts(members: Iterable[Member]) -> list[str]:
    return [member.part for member in members]


def _name(location: str) -> PartName:
    name = part_name(PurePath(location).name)
    assert name, "every member of a series is named as a part"
    return name
