"""JSON Lines, which DuckDB streams, and JSON documents, whose rows are first written out as JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from billing_assets.engine import literal
from billing_assets.errors import Refusal
from billing_assets.ingest.reading import limits
from billing_assets.ingest.reading.export import Export, Scan, Skipped, numbered
from billing_assets.ingest.reading.header import Header, fits_name, fold
from billing_assets.ingest.reading.source import Source, path_sql
from billing_assets.ingest.vendors import layouts

Row = dict[str, Any]
_SAMPLE_ROWS = 200
_SPACE = re.compile(r"\s*")
_MEND = "If the file is cut off, download it again. Otherwise correct the JSON."


@dataclass(frozen=True)
class JsonExport(Export):
    """Rows that Python finds, in one document or in several pages one after another."""

    rows_at: str = ""

    def rows(self) -> Iterator[Row]:
        return _rows_under(self.source, _documents(self.source), self.rows_at)

    def scan(self, connection: DuckDBPyConnection, scratch: Path) -> Scan:
        copy = scratch / "rows.jsonl"
        with copy.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row) + "\n" for row in self.rows())
        return self._scan_lines(connection, path_sql(copy), "'uncompressed'")

    def _scan_lines(self, connection: DuckDBPyConnection, path: str, compression: str) -> Scan:
        file = f"read_ndjson_objects({path}, compression = {compression}, hive_partitioning = false)"
        # Rows leave out their nulls, so only the whole file tells which fields there are.
        found = connection.execute(f"select distinct unnest(json_keys(json)) from {file} limit {limits.COLUMNS + 1}")
        keys = sorted(key for (key,) in found.fetchall())
        header = Header(self.source, keys)
        if keys:
            header.require(self.layout)
        fields = pointers_sql([key] for key in keys or [""])
        relation = f"(select json ->> {fields} as fields, source_row from {numbered(file)})"
        return Scan(relation, header, [f"fields[{position + 1}]" for position in range(len(keys))])


@dataclass(frozen=True)
class JsonLinesExport(JsonExport):
    def rows(self) -> Iterator[Row]:
        return (row for _, row in _lines(self.source))

    def scan(self, connection: DuckDBPyConnection, scratch: Path) -> Scan:
        return self._scan_lines(connection, *self.source.for_duckdb(scratch, reads_gzip=True))

    def mended(self, scratch: Path, complaint: str) -> Export:
        return _RewrittenLines(self.source, self.layout)

    def row_refusal(self, source_row: int, fault: str, way_out: str) -> Refusal:
        line, _ = next(islice(_lines(self.source), source_row - 1, None))
        return self.source.refusal(fault, way_out, f"line {line}")


@dataclass(frozen=True)
class _RewrittenLines(JsonLinesExport):
    """Parsed by Python, which takes other encodings and a byte-order mark, and names a broken line."""

    scan = JsonExport.scan


def pointers_sql(paths: Iterable[Sequence[str]]) -> str:
    pointers = ("".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path) for path in paths)
    return f"[{', '.join(map(literal, pointers))}]"


def recognise_json(source: Source) -> Export | Skipped:
    if _starts_with_a_row(source):
        header = _header(source, (row for _, row in islice(_lines(source, only_a_look=True), _SAMPLE_ROWS)))
        if layout := header.layout():
            return JsonLinesExport(source, layout)
    documents = _documents(source)
    if not any(documents):
        return Skipped(source, "empty")
    for path in dict.fromkeys(path for layout in layouts() for path in layout.rows_at):
        if not _holds(documents, path.split(".")):
            continue
        among = [layout for layout in layouts() if path in layout.rows_at and fits_name(layout, source)]
        header = _header(source, _rows_under(source, documents, path))
        if layout := header.layout(among) if header.names else next(iter(among), None):
            return JsonExport(source, layout, path)
        header.reject_other_files()
    header = _header(source, _rows_under(source, documents, ""))
    if layout := header.layout():
        return JsonExport(source, layout)
    raise header.unknown()


def _header(source: Source, rows: Iterable[Row]) -> Header:
    return Header(source, list(dict.fromkeys(key for row in rows for key in row)))


def _starts_with_a_row(source: Source) -> bool:
    try:
        _, row = next(_lines(source, only_a_look=True))
    except Refusal:
        return False
    return not any(_holds(row, path.split(".")) for layout in layouts() for path in layout.rows_at)


def _lines(source: Source, *, only_a_look: bool = False) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(source.lines(only_a_look=only_a_look), 1):
        if line.strip():
            row, end = _decode(source, line.strip(), 0, number)
            if not isinstance(row, dict) or end < len(line.strip()):
                raise source.refusal("the line is not one JSON object", _MEND, f"line {number}")
            yield number, row


def _documents(source: Source) -> list[Any]:
    fault = "it is not JSON Lines of a known export, and is over {limit} for other JSON"
    content = source.content(limits.JSON_DOCUMENT_BYTES, fault, "Save it as JSON Lines, with one charge a line.")
    text = content.decode(source.encoding).rstrip()
    documents, position = [], 0
    while position < len(text):
        document, position = _decode(source, text, position, 1)
        documents.append(document)
    return documents


def _decode(source: Source, text: str, position: int, first_line: int) -> tuple[Any, int]:
    space = _SPACE.match(text, position)
    try:
        return json.JSONDecoder().raw_decode(text, space.end() if space else position)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}"
        cause = re.sub(r"( starting)? at$", "", error.msg)
        raise source.refusal(f"the JSON is broken or cut off ({cause})", _MEND, place) from None
    except (RecursionError, ValueError):
        raise source.refusal("the JSON is nested too deeply, or holds an endless number", _MEND) from None


def _child(node: Row, key: str) -> Any:
    return next((value for name, value in node.items() if fold(name) == fold(key)), None)


def _holds(node: Any, keys: Sequence[str]) -> bool:
    if not keys:
        return isinstance(node, list | dict)
    if isinstance(node, list):
        return not node or any(_holds(item, keys) for item in node)
    return isinstance(node, dict) and _holds(_child(node, keys[0]), keys[1:])


def _rows_under(source: Source, documents: list[Any], path: str) -> Iterator[Row]:
    def walk(node: Any, keys: Sequence[str], above: Row) -> Iterator[Row]:
        if isinstance(node, list):
            for item in node:
                yield from walk(item, keys, above)
        elif not isinstance(node, dict):
            fault = f"{json.dumps(node)[:40]} stands where rows belong" + (f" (under {path})" if path else "")
            raise source.refusal(fault, "Load the export as the vendor wrote it, or leave this file out.")
        elif keys:
            plain = {name: value for name, value in node.items() if not isinstance(value, list | dict)}
            yield from walk(_child(node, keys[0]), keys[1:], above | plain)
        else:
            yield above | node

    return walk(documents, path.split(".") if path else [], {})
