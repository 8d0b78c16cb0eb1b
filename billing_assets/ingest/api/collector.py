"""What a collector is asked for, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any, Generic, TypeVar

from billing_assets.ingest.api.client import Api
from billing_assets.ingest.api.days import Days
from billing_assets.ingest.api.token import Credential
from billing_assets.ingest.layout import Layout

Row = dict[str, Any]
# Runs SQL in which $parts are the files of the vendor's raw table, and $winners is the record of winning slices.
QueryStored = Callable[[str], list[tuple[Any, ...]]]
VendorSettings = TypeVar("VendorSettings")


@dataclass(frozen=True)
class Pull(Generic[VendorSettings]):
    settings: VendorSettings
    days: Days
    today: date
    query_stored: QueryStored
    reprice: bool = False  # where prices are settings: whether these days take them, even if pulled before


@dataclass(frozen=True)
class Gathered:
    """One delivery."""

    rows: list[Row]  # under the names that the collector's layout reads
    restates: Days | None  # days that become empty where there are no rows for them
    account_id: str | None = None  # whose days those are, if not the whole vendor's
    branch: str | None = None  # likewise, as the raw table's Rules.branch_sql gives it


@dataclass(frozen=True)
class Collector(Generic[VendorSettings]):
    title: str
    credential: Credential
    layout: Layout
    gather: Callable[[Api, Pull[VendorSettings]], list[Gathered]]
