"""The most that we read. Each is far above what vendors write; docs/files.md lists them."""

MEGABYTE = 2**20
GIGABYTE = 2**30

FILE_BYTES = 64 * GIGABYTE  # unpacked
EXPANSION = 500  # times the packed size, for content above the allowance
EXPANSION_ALLOWANCE_BYTES = 64 * MEGABYTE
ZIP_MEMBERS = 1000
JSON_DOCUMENT_BYTES = 256 * MEGABYTE  # held in memory, unlike JSON Lines
OTHER_ENCODING_BYTES = 256 * MEGABYTE  # held in memory to find its encoding, unlike UTF-8
LINE_BYTES = 2 * MEGABYTE
COLUMNS = 20_000
TITLE_ROWS = 50
