"""Names propose which files make a delivery. Here their content corrects that, and shows what is incomplete."""

from dataclasses import replace
from pathlib import Path

from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.pages import join_pages, missing_pages
from billing_assets.ingest.store.records import Delivery, Ruling, State
from billing_assets.ingest.store.versions_among_parts import missing_parts, separate_versions
from billing_assets.ingest.vendors import raw_tables


def regroup(change: Change) -> None:
    catalog = change.catalog
    for delivery in catalog.uncompared():
        members = tuple(replace(member, sequence=member.sequence or delivery.sequence) for member in delivery.members)
        change.put(delivery := replace(delivery, members=members))
        if delivery.series and len(members) > 1:
            separate_versions(change, delivery)
    join_pages(change)
    for delivery in catalog.uncompared():
        if raw_tables()[delivery.table].rules.is_typed:
            delivery = replace(delivery, edited_file=_edited_file(change.home, delivery))
        if lack := missing_pages(catalog, delivery) or missing_parts(catalog, delivery):
            delivery = _incomplete(delivery, lack)
        change.put(delivery)


def _edited_file(home: Path, delivery: Delivery) -> str:
    """The same after the workspace has moved, if the file moved with it."""
    return (delivery.series or delivery.members[0].location).replace(f"{home.resolve()}/", "", 1)


def _incomplete(delivery: Delivery, lack: str) -> Delivery:
    if delivery.ruling:
        return replace(delivery, ruling=Ruling.COUNT) if delivery.ruling is Ruling.ADD else delivery
    way_out = f"Load the rest, or have it count as it is with `billing load --add {delivery.id}`."
    return replace(
        delivery, state=State.WAITING, remark=f"{delivery.name} waits, and does not count: {lack}. {way_out}"
    )
