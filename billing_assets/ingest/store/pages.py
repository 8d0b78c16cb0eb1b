"""Saved pages of one API request are one delivery, whatever they are called."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.fingerprints import put_regrouped
from billing_assets.ingest.store.records import Catalog, Delivery, Member, State


def join_pages(change: Change) -> None:
    catalog, requests = change.catalog, defaultdict(list)
    for delivery in sorted(catalog.kept(), key=lambda delivery: delivery.sequence):
        pages = {catalog.parts[member.part].page_of for member in delivery.members}
        if len(pages) == 1 and (request := pages.pop()):
            requests[delivery.table, request].append(delivery)
    new = {delivery.id for delivery in catalog.uncompared()}
    for (_, request), deliveries in requests.items():
        loose = [delivery for delivery in deliveries if missing_pages(catalog, delivery)]
        if new.isdisjoint(delivery.id for delivery in loose):
            continue
        for delivery in loose:
            del catalog.deliveries[delivery.id]
        whole = [delivery for delivery in deliveries if delivery not in loose]
        joined = replace(loose[-1], state=State.SUPERSEDED, is_compared=False, remark=None, series=None, export=None)
        for members in _downloads(catalog, _with_rewritten(loose, whole), request.rows):
            put_regrouped(change, joined, members)


def missing_pages(catalog: Catalog, delivery: Delivery) -> str | None:
    found = Counter[tuple[str, int]]()
    for part in (catalog.parts[member.part] for member in delivery.members):
        if part.page_of:
            found[part.page_of] += part.rows
    for (_, announced), rows in found.items():
        if rows != announced:
            return f"its pages have {rows:,} items, where they announce {announced:,}"
    return None


def _with_rewritten(loose: list[Delivery], whole: list[Delivery]) -> list[Member]:
    """A page that is written again replaces itself among the others."""
    pages = {member.location: member for delivery in loose for member in delivery.members}
    earlier = {member.location: member for delivery in whole[-1:] for member in delivery.members}
    return [member for _, member in sorted((earlier | pages if earlier.keys() & pages.keys() else pages).items())]


def _downloads(catalog: Catalog, pages: list[Member], announced: int) -> list[list[Member]]:
    """More rows than announced are several downloads, which only their folders can tell apart."""

    def distinct(members: Iterable[Member]) -> list[Member]:
        return list({catalog.parts[member.part].row_digest: member for member in members}.values())

    if sum(catalog.parts[member.part].rows for member in distinct(pages)) <= announced:
        return [distinct(pages)]
    folders = defaultdict(list)
    for member in pages:
        folders[PurePath(member.location).parent].append(member)
    return [distinct(members) for members in folders.values()]
