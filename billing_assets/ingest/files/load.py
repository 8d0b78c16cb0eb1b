"""Takes files and folders into the store: all of them, or none."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from billing_assets.errors import Refusal
from billing_assets.ingest.files.admission import Admission, Offer
from billing_assets.ingest.files.manifests import in_utc
from billing_assets.ingest.files.runs import Run, sort_by_manifests
from billing_assets.ingest.files.series import admit_parts, series_of
from billing_assets.ingest.files.sources import Arrival, Identifier
from billing_assets.ingest.files.walk import File, walk
from billing_assets.ingest.store.change import changing
from billing_assets.ingest.store.records import Coverage, Delivery, State
from billing_assets.ingest.store.report import Entry, LoadReport, Outcome
from billing_assets.ingest.store.winners import decide
from billing_assets.workspace.folder import Workspace

__all__ = ["Coverage", "LoadReport", "load"]

_MANY_FILES = 50


def load(
    workspace: Workspace,
    paths: Iterable[Path],
    progress: Callable[[str], object] = lambda _: None,
    *,
    exported_at: datetime | None = None,
    covers: Coverage | None = None,
    names: Mapping[Path, str] | None = None,
    retake_unloaded: bool = True,
    only: Collection[Path] | None = None,
) -> LoadReport:
    """Load the exports under `paths`, and show them in billing_raw.

    A collector gives the time of its pull as `exported_at`, the days that it asked for as `covers`, and in `names`
    what to call its temporary files. A watcher turns `retake_unloaded` off, or it would undo every unload, and
    gives in `only` the files that are written in full.
    """
    with changing(workspace, progress) as change:
        deliveries = dict(change.catalog.deliveries)
        found = walk(paths, names or {})
        if len(found.files) > _MANY_FILES:
            progress(f"Looking at {len(found.files):,} files")
        files = sort_by_manifests({path: file for path, file in found.files.items() if only is None or path in only})
        admission = Admission(change, exported_at and in_utc(exported_at), covers, retake_unloaded)
        report = admission.report
        report.skipped.extend((*found.skipped, *files.skipped))
        identifier = Identifier(change, report.skipped)
        for run, listed in files.runs:
            _admit_run(admission, identifier, run, listed)
        _admit_loose(admission, identifier, files.loose)
        if change.catalog.deliveries != deliveries:
            decide(change, refuse_ties_of=admission.sequence)
        entries = [_as_decided(entry, change.catalog.deliveries[entry.delivery.id]) for entry in report.entries]
    return replace(report, entries=entries)


def _admit_run(admission: Admission, identifier: Identifier, run: Run, listed: dict[str, File]) -> None:
    offer = Offer(run.label, manifest=run.manifest, export=run.manifest.export)
    by_key = {key: identifier.identify(file, must_be_export=True) for key, file in listed.items()}
    if not any(by_key.values()):
        return  # an export of something else, such as a price sheet
    for arrival in (arrival for arrivals in by_key.values() for arrival in arrivals):
        offer.add(arrival)
        if arrival.source.table != (first := offer.arrivals[0]).source.table:
            raise Refusal(
                f"{run.label} lists {first.label} ({first.source.layout}) and {arrival.label}"
                f" ({arrival.source.layout}), which cannot be one export.\nCopy them from the bucket again."
            )
    if admission.admit(offer).outcome is not Outcome.LOADED:
        return
    catalog = admission.change.catalog
    rows = {member.location: catalog.parts[member.part].rows for member in offer.members}
    for key, promised in run.manifest.rows.items():
        if (count := sum(rows[arrival.source.location] for arrival in by_key[key])) < promised:
            raise Refusal(
                f"{listed[key].label} has {count:,} rows, but {run.label} says {promised:,}.\n"
                "It may be cut off: copy it again."
            )
    # Files of this export that were loaded without their manifest are earlier runs too.
    for delivery in catalog.kept():
        if delivery.series and all(run.is_run_file(Path(member.location)) for member in delivery.members):
            admission.change.put(replace(delivery, export=offer.export, is_latest_run=False, series=None))


def _admit_loose(admission: Admission, identifier: Identifier, files: list[File]) -> None:
    parts: dict[str, list[Arrival]] = defaultdict(list)
    for file in files:
        for arrival in identifier.identify(file, must_be_export=file.is_named):
            if not admission.covers and (series := series_of(arrival.source)):
                parts[series].append(arrival)
            elif admission.is_settled(arrival):
                admission.pass_over([arrival], admission.change.catalog.deliveries[arrival.source.delivery or ""])
            else:
                offer = Offer(arrival.label)
                offer.add(arrival)
                admission.admit(offer)
    for series, arrivals in parts.items():
        admit_parts(admission, series, arrivals)


def _as_decided(entry: Entry, delivery: Delivery) -> Entry:
    outcome = entry.outcome
    if outcome is Outcome.LOADED and delivery.state is not State.CURRENT:
        outcome = Outcome.OUTRANKED if delivery.rows else Outcome.EMPTY
    return replace(entry, delivery=delivery, outcome=outcome)
