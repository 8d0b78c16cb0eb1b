"""Tags and file names are users' text, and may hold the characters that steer a terminal."""

import re

CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but tab and newline


def printable(text: str) -> str:
    return CONTROL_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", text)
