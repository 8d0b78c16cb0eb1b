"""Which encoding a text file has."""

import codecs
from collections.abc import Iterable

SAVE_AS_UTF8 = 'Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").'
REMOVE_OR_SAVE_AS_UTF8 = 'Remove it. If the file is full of them, it is in another encoding: save it as "CSV UTF-8".'
UNKNOWN_ENCODING = "it is not text in UTF-8, UTF-16, Windows-1252 or GB18030"


def is_utf8(chunks: Iterable[bytes], *, is_whole: bool = True) -> bool:
    """Holds one chunk at a time. Text that is not whole may end within a character."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for chunk in chunks:
            decoder.decode(chunk)
        decoder.decode(b"", final=is_whole)
    except UnicodeDecodeError:
        return False
    return True


def other_encoding(content: bytes) -> str | None:
    """Of a file that is not UTF-8."""
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=["utf_16", "cp1252", "gb18030"]).best()
    return match.encoding if match else None
