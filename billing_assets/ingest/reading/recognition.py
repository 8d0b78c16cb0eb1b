"""Tells what a file is from its content. Its name only decides whether to skip or refuse what is no export."""

import codecs
import re
import zipfile
from pathlib import Path

from billing_assets.errors import Refusal
from billing_assets.ingest.reading import limits
from billing_assets.ingest.reading.delimited import SEPARATORS, recognise_delimited
from billing_assets.ingest.reading.export import Export, Skipped
from billing_assets.ingest.reading.header import VendorsExtra
from billing_assets.ingest.reading.json_rows import recognise_json
from billing_assets.ingest.reading.parquet import recognise_parquet
from billing_assets.ingest.reading.source import FETCH_AGAIN, HEAD_BYTES, Source
from billing_assets.ingest.reading.workbook import recognise_workbook
from billing_assets.spreadsheets.encodings import REMOVE_OR_SAVE_AS_UTF8
from billing_assets.spreadsheets.workbooks import is_workbook

_SKIPPED_NAMES = {
    r"^(\.|~\$)|\.lock$|^(thumbs\.db|desktop\.ini)$": "a hidden or lock file",
    r"\.(crdownload|part|partial|tmp)$": "an unfinished download",
    r"^(readme|license)(\.txt)?$": "a document, not a bill",
    r"\.(md|rst|html?|docx?|pptx?|od[tp]|msg|sql|ya?ml|toml|py|sh|svg)$": "a document, not a bill",
}
_SKIPPED_CONTENT = {rb"%PDF-": "a PDF", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF": "an image"}
_ZIP = rb"PK(\x03\x04|\x05\x06)"
_REFUSED_CONTENT = {
    rb"\xd0\xcf\x11\xe0": ("it is a workbook that was packed", "Unpack it first."),
    rb"Obj\x01|ORC[^ -~]": ("it is Avro or ORC", "Export it as Parquet, CSV or JSON Lines."),
    _ZIP + rb"|\x1f\x8b|BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!|.{257}ustar[\x00 ]": (
        "it is packed in a way other than one zip or gzip",
        "Unpack it first.",
    ),
}
_DATA_NAME = re.compile(r"\.(csv|tsv|parquet|zip|gz|json|jsonl|ndjson)$", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(\{|\]|$))')


def recognise(path: Path, member: str | None = None) -> list[Export | Skipped]:
    """One entry, or one for each member of a zip or sheet of a workbook, unless `member` names one."""
    source = Source(path)
    if skipped := _skipped_by_name(source):
        return [skipped]
    with source.refusing_damage():
        if path.exists() and not path.is_file():
            return [Skipped(source, "not a regular file")]
        size = path.stat().st_size
        source.check_size(size, size)
        if is_workbook(path):
            return recognise_workbook(path, member)
        with path.open("rb") as file:
            zipped = re.match(_ZIP, file.read(4))
    if not zipped:
        return [_by_content(source)]
    wanted = [inner for inner in _members(source) if member in (None, inner.member)]
    return [_skipped_by_name(inner) or _by_content(inner) for inner in wanted] or [Skipped(source, "empty")]


def _members(source: Source) -> list[Source]:
    with source.refusing_damage(), zipfile.ZipFile(source.path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    names = [entry.filename for entry in entries]
    if len(names) > limits.ZIP_MEMBERS:
        raise source.refusal(f"it holds more than the limit of {limits.ZIP_MEMBERS:,} files", "Unzip it first.")
    if len(set(names)) < len(names):
        raise source.refusal("it holds two files of the same name", "Zip them again under different names.")
    if manifest := next((name for name in names if name.lower().endswith("manifest.json")), None):
        raise source.refusal(f"it holds {manifest}, and manifests are only followed in folders", "Unzip it first.")
    source.check_size(source.path.stat().st_size, sum(entry.file_size for entry in entries))
    return [Source(source.path, name) for name in sorted(names)]


def _skipped_by_name(source: Source) -> Skipped | None:
    reasons = (reason for pattern, reason in _SKIPPED_NAMES.items() if re.search(pattern, source.name.lower()))
    return next((Skipped(source, reason) for reason in reasons), None)


def _by_content(source: Source) -> Export | Skipped:
    try:
        return _by_format(source)
    except VendorsExtra as extra:
        return Skipped(source, extra.name, is_vendors_own=True)


def _by_format(source: Source) -> Export | Skipped:
    head = source.head().removeprefix(codecs.BOM_UTF8)
    if head.startswith(b"PAR1"):
        return recognise_parquet(source)
    for pattern, reason in _SKIPPED_CONTENT.items():
        if re.match(pattern, head):
            return Skipped(source, reason)
    for pattern, (fault, way_out) in _REFUSED_CONTENT.items():
        if re.match(pattern, head, re.DOTALL):
            raise source.refusal(fault, way_out)
    named_as_data = _DATA_NAME.search(source.name)
    try:
        start = _start_of_text(source, head)
    except Refusal:
        if named_as_data or _looks_like_a_table(head.decode("latin-1")):
            raise
        return Skipped(source, "not a table")
    if not start.strip() and len(head) < HEAD_BYTES // 2:
        # JSON Lines with no rows is an empty file. Any other format would still have a header.
        if named_as_data and "json" not in source.name.lower():
            raise source.refusal("the file is empty", FETCH_AGAIN)
        return Skipped(source, "empty")
    if _JSON_START.match(start):
        return recognise_json(source)
    try:
        return recognise_delimited(source)
    except Refusal:
        if named_as_data or _looks_like_a_table(start):
            raise
        return Skipped(source, "not a table")


def _start_of_text(source: Source, head: bytes) -> str:
    start = head.decode("utf-8" if source.starts_as_utf8 else source.encoding, errors="replace")
    if "\0" in start:
        line = start.count("\n", 0, start.index("\0")) + 1
        raise source.refusal("there is a NUL character", REMOVE_OR_SAVE_AS_UTF8, f"line {line}")
    return start


def _looks_like_a_table(start: str) -> bool:
    lines = [line for line in re.split("[\r\n]", start) if line.strip()]
    if "\0" in start:
        return False
    return any(2 * sum(line.count(mark) >= 3 for line in lines) > len(lines) for mark in SEPARATORS)
