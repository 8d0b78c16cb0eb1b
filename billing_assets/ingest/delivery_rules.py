"""What a vendor declares, so that the store can compare its deliveries without knowing the vendor.

Fields ending in `_sql` are DuckDB expressions over the raw table's columns. docs/deliveries.md has the rules.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum


class Detail(IntEnum):
    """Of two descriptions of one account's day, only the fuller counts."""

    COPY = 1  # this product's own output, loaded back
    GENERAL = 2  # a format that any vendor's bill can be put in
    PARTIAL = 3
    USUAL = 4
    FULLER = 5


@dataclass(frozen=True)
class Charges:
    """How to compare rows, and to tell users what a load displaced. The models work out the money that is booked."""

    cost_sql: str
    credits_sql: str = "0"  # where the cost is before them. BigQuery never runs this one.
    currency_sql: str = "'USD'"
    service_sql: str = "null"
    # With the day and the service, what a charge is for. These stay the same when its amount is restated.
    identity_sql: tuple[str, ...] = ()
    tags_sql: str = "null"  # extracts may be cut by them, though some vendors restate them too

    @property
    def net_cost_sql(self) -> str:
        return f"coalesce({self.cost_sql}, 0) + coalesce({self.credits_sql}, 0)"


@dataclass(frozen=True)
class Pages:
    """For replies that may be one page of several. Both are aggregates over a file's rows."""

    total_sql: str  # the number of rows that all pages have together
    request_sql: str  # text that the pages of one request share


@dataclass(frozen=True)
class Rules:
    """By default, a delivery restates its accounts from its first day to its last.

    A table's `scope_sql` must tell apart the rows that differ in branch, division or batch.
    """

    # Rows of one account never replace those of another branch, such as another payer. Null is any branch.
    branch_sql: str = "null"
    # What an export can be limited to, such as a resource group. A limited one leaves the other divisions alone.
    division_sql: str = "null"
    # Where true, deliveries add up. Each scope is a batch, which replaces itself when it arrives again.
    appends_sql: str = "false"
    reported_at_sql: str = "null"  # when the vendor wrote the batch
    lacks_account_sql: str = "false"  # whether the row's account is only a stand-in, such as its payer
    # Each batch repeats a whole charge, under an id of the job that took it. Its scope ends in its day.
    takes_snapshots: bool = False
    detail: Detail = Detail.USUAL
    only_checks: bool = False  # its rows check the vendor's other rows of the month, and are no cost
    priced_across_days: bool = False  # a row's cost depends on its file's other days, so an equal row may differ
    # People type and correct the file. Each version replaces the last from its path, and no export displaces it.
    is_typed: bool = False
    months_in_api: int | None = None  # how far back a pull can see
    pages: Pages | None = None
    # What follows where a file lacks a column that changes money, and the test of a row that shows it.
    # That may read `absent_columns`, the list of raw columns for which the file had no source.
    lacks: Mapping[str, str] = field(default_factory=dict)

    @property
    def only_appends(self) -> bool:
        return self.appends_sql == "true"


@dataclass(frozen=True)
class Variants:
    """A fact about a whole delivery. The manifest decides, else the rows, else the path."""

    rows_sql: str  # an aggregate over a part's rows: text, or null where they do not tell
    names: tuple[str, ...]  # where parts differ, the first of these that any part has is the delivery's
    by_manifest: Mapping[str, str] = field(default_factory=dict)  # the manifest's export type, in lower case
    by_path: Mapping[str, str] = field(default_factory=dict)  # a pattern in the lower-cased path; the first wins
    default: str | None = None
    win_separately: bool = False  # deliveries of different variants never replace each other
    details: Mapping[str, Detail] = field(default_factory=dict)  # where a variant's is not the table's
    reprices_period: str | None = None  # a variant whose presence changes what its payer's other rows cost
