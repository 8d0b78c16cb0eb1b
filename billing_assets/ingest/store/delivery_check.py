"""The Deliveries check. It reads only the catalog, so it takes no lock and runs no query."""

from collections import defaultdict

from billing_assets.ingest.store.folder import RawFolder
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.ingest.store.records import Catalog, Ruling, State
from billing_assets.ingest.store.report import listed
from billing_assets.workspace.folder import Workspace


def delivery_warnings(workspace: Workspace) -> list[str]:
    """What waits, is held, removed much, or lacks a column that changes money. A message stays the same while true."""
    catalog = RawFolder(workspace.raw_dir).read_catalog()
    remarks = [delivery.remark for delivery in catalog.kept() if delivery.remark]
    return [
        *remarks,
        *lacking_columns(catalog),
        *typed_beside_exports(catalog),
        *RawStore(workspace).unread_originals(),
    ]


def lacking_columns(catalog: Catalog, since: int = 0) -> list[str]:
    """Of the deliveries that count, from the load numbered `since` on."""
    names = defaultdict(list)
    for delivery in catalog.kept():
        if delivery.state is State.CURRENT and delivery.sequence >= since and not delivery.ruling:
            for lack in {lack for member in delivery.members for lack in catalog.parts[member.part].lacks}:
                names[lack].append(delivery.name)
    return [
        f"{listed(files)}: {lack}. Export it again in full, or accept it with `billing load --replace`."
        for lack, files in sorted(names.items())
    ]


def typed_beside_exports(catalog: Catalog) -> list[str]:
    return [
        f"{delivery.name} has charges of {listed(bills)}, as the vendor's own export does, and both count. Take them"
        f" out of the file, or if they are other charges, say so with `billing load --add {delivery.id}`."
        for delivery in catalog.kept()
        if (bills := catalog.winners.typed_beside_exports.get(delivery.id)) and delivery.ruling is not Ruling.ADD
    ]
