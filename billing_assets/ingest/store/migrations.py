"""Catalogs of earlier format versions, as this one has them. The next commit stores the result."""

from dataclasses import replace

from billing_assets.ingest.store.records import Catalog


def from_version_1(catalog: Catalog) -> Catalog:
    """Its rows have no hashes, and stay so. Its digests could miss a change, so what they decided is decided again."""
    pieces = [piece.part for watched in catalog.watched.values() for piece in watched.parts]
    return replace(
        catalog,
        format_version=2,
        parts_without_text_key=(*catalog.parts, *pieces),
        watched={
            name: each if each.in_warehouse else replace(each, stamp="") for name, each in catalog.watched.items()
        },
        winners=replace(catalog.winners, is_outdated=True),
    )
