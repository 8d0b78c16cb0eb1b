"""A store that an earlier release doubled or erased months in comes right, and says what moved."""

import shutil
from pathlib import Path

# Written by 0.2.0, less the rows and slices, which are read again. AWS, January: a part of 3 USD, packed and unpacked.
# February: 4 under one payer, then 8 under another. March: 220, then its 20 of S3 alone.
# Alibaba: pages of 2 and 1. GitHub: 400 in February 2024, then an empty pull of that month in April 2026.
MISCOUNTED = Path(__file__).with_name("miscounted_format_2")


def test_doubled_and_erased_months_come_right(desk):
    shutil.copytree(MISCOUNTED, desk.workspace.raw_dir)
    said = []

    desk.store.upgrade(said.append)

    assert desk.totals("vendor", "month(usage_date)") == {
        ("aws", 1): 3,
        ("aws", 2): 12,
        ("aws", 3): 220,
        ("alibaba", 3): 3,
        ("github", 2): 400,
    }
    assert [line.partition(". ")[2] for line in said if "counts the stored files otherwise" in line] == [
        "alibaba, 2026-03: 1.00 USD before, 3.00 after",
        "aws, 2026-01: 6.00 USD before, 3.00 after",
        "aws, 2026-02: 8.00 USD before, 12.00 after",
        "aws, 2026-03: 20.00 USD before, 220.00 after",
        "github, 2024-02: 0.00 USD before, 400.00 after",
    ]
    [held] = desk.warnings()
    assert held.startswith("s3.csv is held back")
    assert held in said
