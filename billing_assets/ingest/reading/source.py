"""The bytes of a file or of a zip member, with any gzip undone."""

import glob
import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, cast

from billing_assets.engine import literal
from billing_assets.errors import Refusal
from billing_assets.ingest.reading import limits
from billing_assets.spreadsheets.encodings import SAVE_AS_UTF8, UNKNOWN_ENCODING, is_utf8, other_encoding

GZIP = b"\x1f\x8b"
FETCH_AGAIN = "Download or export it again."
HEAD_BYTES = 2**16
_UTF8 = "utf-8-sig"


@dataclass(frozen=True)
class Source:
    path: Path
    member: str | None = None

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name if self.member else self.path.name

    @property
    def label(self) -> str:
        return f"{self.path} ({self.member})" if self.member else str(self.path)

    def refusal(self, fault: str, way_out: str, place: str | None = None) -> Refusal:
        return Refusal(f"{self.label}{f', {place}' if place else ''}: {fault}.\n{way_out}")

    @contextmanager
    def refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise self.refusal(f"the file is cut off or damaged ({error})", FETCH_AGAIN) from None
        except OSError as error:
            raise self.refusal(f"the file cannot be read ({error.strerror})", "Check its path and rights.") from None

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        with self.refusing_damage(), ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                try:
                    stream = stack.enter_context(archive.open(self.member))
                except RuntimeError:
                    raise self.refusal("it is encrypted, or packed in an unusual way", "Unzip it first.") from None
            packed = stream.read(2) == GZIP
            stream.seek(0)
            yield cast(IO[bytes], stack.enter_context(gzip.open(stream))) if packed else stream

    def head(self) -> bytes:
        with self._open() as stream:
            return stream.read(HEAD_BYTES)

    def chunks(self) -> Iterator[bytes]:
        with self._open() as stream:
            packed, size = self.path.stat().st_size, 0
            while chunk := stream.read(limits.MEGABYTE):
                size += len(chunk)
                self.check_size(packed, size)
                yield chunk

    def content(self, limit: int, fault: str, way_out: str) -> bytes:
        """All of it in memory, or a refusal if it has more bytes than `limit`."""
        content = bytearray()
        for chunk in self.chunks():
            content += chunk
            if len(content) > limit:
                raise self.refusal(fault.format(limit=f"the limit of {limit // limits.MEGABYTE} MB"), way_out)
        return bytes(content)

    @cached_property
    def starts_as_utf8(self) -> bool:
        head = self.head()
        return is_utf8([head], is_whole=len(head) < HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        """Takes a pass over the file, which is spared where DuckDB reads it as UTF-8."""
        if is_utf8(self.chunks()):
            return _UTF8
        content = self.content(limits.OTHER_ENCODING_BYTES, "it is not UTF-8, and is over {limit}", SAVE_AS_UTF8)
        if encoding := other_encoding(content):
            return encoding
        raise self.refusal(UNKNOWN_ENCODING, SAVE_AS_UTF8)

    def lines(self, *, only_a_look: bool = False) -> Iterator[str]:
        """With their line ends, of whichever kind. For a look at the first ones, the start tells the encoding."""
        encoding = _UTF8 if only_a_look and self.starts_as_utf8 else self.encoding
        with self._open() as stream:
            text = io.TextIOWrapper(stream, encoding=encoding, errors="replace", newline="")
            packed, total = self.path.stat().st_size, 0
            for number, line in enumerate(iter(lambda: text.readline(limits.LINE_BYTES + 1), ""), 1):
                if (size := len(line.encode())) > limits.LINE_BYTES:
                    fault = f"the line is longer than the limit of {limits.LINE_BYTES // limits.MEGABYTE} MB"
                    raise self.refusal(fault, "Load the export as the vendor wrote it.", f"line {number}")
                total += size
                self.check_size(packed, total)
                yield line

    def check_size(self, packed: int, unpacked: int) -> None:
        if unpacked > limits.FILE_BYTES:
            fault = f"it holds more than the limit of {limits.FILE_BYTES // limits.GIGABYTE} GB"
            raise self.refusal(fault, "Export it in several parts.")
        if unpacked > max(limits.EXPANSION_ALLOWANCE_BYTES, packed * limits.EXPANSION):
            fault = f"it unpacks to more than the limit of {limits.EXPANSION} times its size"
            raise self.refusal(fault, "If it really is a bill, unpack it and load that.")

    @cached_property
    def verified_hash(self) -> str:
        """Reading to the end also checks the size limits and the archive's checksum, which DuckDB does not."""
        digest = hashlib.sha256()
        with ThreadPoolExecutor(1) as hasher:  # each chunk is hashed while the next is read and unpacked
            previous = hasher.submit(digest.update, b"")
            for chunk in self.chunks():
                previous.result()
                previous = hasher.submit(digest.update, chunk)
        return digest.hexdigest()

    def for_duckdb(self, scratch: Path, *, reads_gzip: bool) -> tuple[str, str]:
        """The file's path and compression as SQL, unpacked into `scratch` if DuckDB cannot read it in place."""
        if not self.member:
            with self.path.open("rb") as file:
                packed = file.read(2) == GZIP
            if not packed:
                return path_sql(self.path), "'uncompressed'"
            if reads_gzip and self.verified_hash:
                return path_sql(self.path), "'gzip'"
        unpacked = scratch / "unpacked"
        with unpacked.open("wb") as copy:
            copy.writelines(self.chunks())
        return path_sql(unpacked), "'uncompressed'"


def path_sql(path: Path) -> str:
    """DuckDB takes a path for a pattern, and `bill[1].csv` would read `bill1.csv`."""
    return literal(glob.escape(str(path.absolute())))
