"""Catalogs of earlier formats, as this one has them. Their parts name no reader, so all are conformed again."""

from pathlib import PurePath
from typing import Any

Document = dict[str, Any]


def upgraded(document: Document) -> Document:
    """Formats 1 and 2 differ only in their rows."""
    return _from_version_2(document) if document["format_version"] < 3 else document


def _from_version_2(document: Document) -> Document:
    names = {
        member["part"]: _names(member, document["sources"].get(member["location"]))
        for delivery in document["deliveries"].values()
        for member in delivery["members"]
    }
    parts = {part_id: part | names.get(part_id, {}) for part_id, part in document["parts"].items()}
    return {**document, "format_version": 3, "parts": parts, "copies": document["watched"]}


def _names(member: Document, source: Document | None) -> Document:
    """The file at that place may have been written again since. If it is a zip, it may now hold another name."""
    if source is None:
        return {"file_name": PurePath(member["location"]).name}
    is_same_member = source["content"] == member["content"] or source["location"].endswith(f"/{source['member']}")
    return {"file_name": PurePath(source["path"]).name, "zip_member": source["member"] if is_same_member else None}
