"""Catalogs of earlier format versions, as this one has them. The next commit stores the result."""

from typing import Any

Document = dict[str, Any]


def upgraded(document: Document) -> Document:
    for version, step in _STEPS.items():
        if document["format_version"] == version:
            document = {**step(document), "format_version": version + 1}
    return document


def _from_version_1(document: Document) -> Document:
    """Its rows have no hashes, and stay so. Its digests could miss a change, so what they decided is decided again."""
    copies = document["watched"]
    pieces = [piece["part"] for copy in copies.values() for piece in copy["pieces"]]
    return {
        **document,
        "parts_without_text_key": [*document["parts"], *pieces],
        "watched": {name: copy if copy["in_warehouse"] else {**copy, "stamp": ""} for name, copy in copies.items()},
        "winners": {**document["winners"], "is_outdated": True},
    }


def _from_version_2(document: Document) -> Document:
    return {**document, "copies": document["watched"]}


_STEPS = {1: _from_version_1, 2: _from_version_2}
