"""Takes a delivery back."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path

from billing_assets.errors import Refusal
from billing_assets.ingest.raw_table import ALL_ACCOUNTS
from billing_assets.ingest.store.change import Change, changing
from billing_assets.ingest.store.folder import winners_file
from billing_assets.ingest.store.part_names import series_of
from billing_assets.ingest.store.records import Delivery, State, Winners
from billing_assets.ingest.store.report import UnloadReport
from billing_assets.ingest.store.winners import OnDoubt, decide
from billing_assets.workspace.folder import Workspace

_SHORTEST_ID = 6


def unload(workspace: Workspace, name: str, progress: Callable[[str], object]) -> UnloadReport:
    with changing(workspace, progress) as change:
        catalog = change.catalog
        delivery = _find(catalog.kept(), name)
        before, winners = dict(catalog.deliveries), catalog.winners
        change.set_state(delivery, State.UNLOADED)
        for source in list(catalog.sources.values()):
            if source.set_aside and delivery.series and series_of(source) == delivery.series:  # as copies of it
                catalog.sources[source.location] = replace(source, delivery=delivery.id, set_aside=None)
        pruned = [other for other in before.values() if _might_have_lost_to(other, delivery)]
        for other in pruned:
            change.set_state(other, State.WANTED)
        for other in catalog.kept():
            if delivery.competes and other.state is State.REPLACED and other.export == delivery.export:
                change.set_state(other, State.SUPERSEDED)
            if delivery.beside and other.state is not State.CURRENT and other.overlaps(delivery):
                # What added to the unloaded one may add to those that it uncovers.
                change.put(replace(catalog.deliveries[other.id], is_compared=False))
        decide(change, OnDoubt.PASS)
        restored = [
            other
            for other in catalog.kept()
            if other.state is State.CURRENT and before[other.id].state is not State.CURRENT
        ]
        return UnloadReport(delivery, restored, _emptied_days(change, winners), pruned)


def _find(deliveries: list[Delivery], name: str) -> Delivery:
    found = [delivery for delivery in deliveries if len(name) >= _SHORTEST_ID and delivery.id.startswith(name.lower())]
    found = found or [delivery for delivery in deliveries if _has_file(delivery, name)]
    if len(found) == 1:
        return found[0]
    if found:
        choices = "\n".join(f"  {each.id}  {each.name}, loaded {each.loaded_at:%Y-%m-%d %H:%M} UTC" for each in found)
        raise Refusal(f'"{name}" fits several deliveries:\n{choices}\nGive the id of one.')
    raise Refusal(f'No loaded delivery has the id or file "{name}".\n`billing status --deliveries` lists them.')


def _has_file(delivery: Delivery, name: str) -> bool:
    names = {delivery.name}
    for member in delivery.members:
        names |= {member.label, member.location, Path(member.label).name}
    return not names.isdisjoint((name, str(Path(name).resolve())))


def _might_have_lost_to(other: Delivery, unloaded: Delivery) -> bool:
    if other.state not in (State.PRUNED, State.WANTED) or other.table != unloaded.table or not other.rows:
        return False
    return bool(other.export and other.export == unloaded.export) or other.overlaps(unloaded)


def _emptied_days(change: Change, before: Winners) -> list[date]:
    if not (before.file and change.catalog.winners.file):
        return list(before.day_digests)
    files = [str(change.folder.find(winners_file(name))) for name in (before.file, change.catalog.winners.file)]
    emptied = change.run_sql("emptied_days", before=files[0], after=files[1], all_accounts=ALL_ACCOUNTS)
    return [day for (day,) in emptied.fetchall()]
