"""Finds out what the files are. A file that has not changed since the last load is not read."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from billing_assets.errors import Refusal
from billing_assets.ingest.files.walk import File
from billing_assets.ingest.reading import Export, Skipped, content_hash, recognise
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.records import Source, digest
from billing_assets.ingest.store.report import SkippedFile


@dataclass(frozen=True)
class Arrival:
    source: Source
    label: str
    context: str = ""  # its path from the given folder down, which may hint at its variant
    export: Export | None = None  # unless the file is known from an earlier load


def stamp_of(path: Path) -> str | None:
    """Copying tools can set the modification time, but none can set the time of change."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


class Identifier:
    def __init__(self, change: Change, skipped: list[SkippedFile]) -> None:
        self._change = change
        self._skipped = skipped
        self._opened: dict[str, Export] = {}
        self._seen: dict[tuple[str, str | None], list[Source]] = defaultdict(list)
        for source in change.catalog.sources.values():
            # A zip of several files is opened again: the catalog may not recall every one of them.
            if source.location == source.path:
                self._seen[source.path, source.stamp].append(source)

    def identify(self, file: File, *, must_be_export: bool) -> list[Arrival]:
        stamp = stamp_of(file.path)
        sources = self._seen.get((str(file.path), stamp)) or self._read(file, stamp or "", must_be_export)
        for source in sources:
            if source.delivery or source.set_aside:
                self._change.catalog.sources[source.location] = source  # touched, but the same
        context = str(file.path.relative_to(file.root.parent)) if file.root in file.path.parents else file.label
        return [
            Arrival(source, file.label + inside, (file.alias or context) + inside, self._opened.get(source.location))
            for source in sources
            for inside in [f"/{source.member}" if len(sources) > 1 else ""]
        ]

    def _read(self, file: File, stamp: str, must_be_export: bool) -> list[Source]:
        found = recognise(file.shown)
        exports = [entry for entry in found if isinstance(entry, Export)]
        others = [SkippedFile(entry.label, entry.reason) for entry in found if isinstance(entry, Skipped)]
        is_extra = not file.is_named and any(isinstance(entry, Skipped) and entry.is_vendors_own for entry in found)
        if must_be_export and not exports and not is_extra:
            reason = others[0].reason if others else "it holds no files"
            raise Refusal(f"{file.label} is not a billing export: {reason}.\nLeave it out, or copy it again.")
        self._skipped.extend(others)
        contents = [digest(export.layout.table.name, content_hash(export))[:32] for export in exports]
        members = [export.member for export in exports if export.member]  # their names may give their days
        original = digest(contents, *members)[:32] + "".join(re.findall(r"\.[A-Za-z]\w{0,7}\b", file.path.name)[-2:])
        location = file.alias or str(file.path)
        sources = [
            Source(
                location=f"{location}/{export.member}" if len(exports) > 1 else location,
                path=str(file.path),
                member=export.member,
                stamp=stamp,
                table=export.layout.table.name,
                layout=export.layout.name,
                content=content,
                original=original,
                from_name=_from_name(export),
            )
            for export, content in zip(exports, contents, strict=True)
        ]
        self._opened |= {source.location: export for source, export in zip(sources, exports, strict=True)}
        return [self._with_history(source) for source in sources]

    def _with_history(self, source: Source) -> Source:
        last = self._change.catalog.sources.get(source.location)
        if last and last.content == source.content:
            return replace(source, delivery=last.delivery, set_aside=last.set_aside)
        return source


def _from_name(export: Export) -> str:
    patterns = export.layout.from_file_name.values()
    return " ".join(value for pattern in patterns for value in re.findall(pattern, export.name))
