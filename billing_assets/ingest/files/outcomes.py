"""What became of each file of a load, once the store has decided."""

from collections import defaultdict
from collections.abc import Iterator

from billing_assets.ingest.files.admission import Admission
from billing_assets.ingest.files.sources import Arrival
from billing_assets.ingest.store.delivery_check import lacking_columns, typed_beside_exports
from billing_assets.ingest.store.records import Catalog, Delivery, State
from billing_assets.ingest.store.report import Entry, LoadReport, Outcome, SkippedFile, listed
from billing_assets.ingest.store.winners import Decision

_BY_STATE = {State.UNLOADED: Outcome.LEFT_OUT, State.WAITING: Outcome.WAITING, State.HELD: Outcome.HELD}


def report_on(
    admission: Admission, arrivals: list[Arrival], ruled_on: list[str], skipped: list[SkippedFile], decision: Decision
) -> LoadReport:
    catalog, committed = admission.change.catalog, admission.change.committed
    labels, set_aside = defaultdict(list), []
    for location, label in {arrival.source.location: arrival.label for arrival in arrivals}.items():
        source = catalog.sources[location]
        if source.set_aside:
            set_aside.append(SkippedFile(label, source.set_aside))
        elif source.delivery in catalog.deliveries:
            labels[source.delivery].append(label)
    labels |= {id_: [catalog.deliveries[id_].name] for id_ in ruled_on if id_ in catalog.deliveries}
    entries = [
        Entry(tuple(files), catalog.deliveries[id_], _outcome(catalog.deliveries[id_], committed.deliveries.get(id_)))
        for id_, files in labels.items()
    ]
    notes = [
        *(
            note
            for at, note in admission.notes.items()
            if not (at in catalog.sources and catalog.sources[at].set_aside)
        ),
        *_remarks(catalog, committed, entries),
        *_months_left_by_corrections(catalog, admission.sequence, decision),
        *lacking_columns(catalog, since=admission.sequence),
        *(message for message in typed_beside_exports(catalog) if message not in typed_beside_exports(committed)),
    ]
    return LoadReport(entries, skipped + set_aside, notes, decision.displacements, decision.moved)


def _outcome(delivery: Delivery, before: Delivery | None) -> Outcome:
    if delivery.state in _BY_STATE:
        return _BY_STATE[delivery.state]
    if before and before.sequence == delivery.sequence and before.state is not State.WANTED:
        return Outcome.KNOWN
    if delivery.state is State.CURRENT:
        return Outcome.LOADED
    return Outcome.OUTRANKED if delivery.rows else Outcome.EMPTY


def _remarks(catalog: Catalog, committed: Catalog, entries: list[Entry]) -> Iterator[str]:
    """The new ones, and why any of these files still waits."""
    waiting = {entry.delivery.id for entry in entries if entry.delivery.waits}
    for delivery in catalog.kept():
        before = committed.deliveries.get(delivery.id)
        if delivery.remark and (delivery.id in waiting or not before or before.remark != delivery.remark):
            yield delivery.remark


def _months_left_by_corrections(catalog: Catalog, sequence: int, decision: Decision) -> Iterator[str]:
    for delivery in catalog.kept():
        if delivery.sequence == sequence and (months := decision.uncorrected_months.get(delivery.edited_file or "")):
            yield (
                f"{delivery.name} has no rows for {listed([f'{month:%Y-%m}' for month in months])}, so its earlier"
                " version stays for that time. `billing unload` of that version removes it."
            )
