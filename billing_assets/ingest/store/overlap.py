"""Compares parts, by id, where names alone cannot tell whether they belong together."""

from collections.abc import Callable
from pathlib import Path

from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.folder import slices_file


def share_a_bill(change: Change, some: list[str], others: list[str], *, by_account: bool) -> bool:
    """Whether both sets have rows of one billing period and payer, or account."""
    files = _files(change, slices_file, some=some, others=others)
    return bool(change.run_sql("shared_bills", by_account=by_account, **files).fetchall())


def share_a_slice(change: Change, some: list[str], others: list[str]) -> bool:
    """Whether both sets have rows of one scope and day."""
    side = "select scope, usage_date from read_parquet({}, hive_partitioning = false)"
    query = f"{side.format('$some')} intersect {side.format('$others')} limit 1"
    return bool(change.engine.execute(query, _files(change, slices_file, some=some, others=others)).fetchall())


def is_another_extract(change: Change, other: str, old: list[str], new: list[str]) -> bool:
    """Whether shards that changed from `old` to `new` no longer fit the shard `other`."""
    files = _files(change, slices_file, other=[other], old=old, new=new)
    return bool(change.run_sql("reshuffled_batches", **files).fetchall())


def _files(change: Change, file: Callable[[str], Path], **groups: list[str]) -> dict[str, list[str]]:
    return {name: [str(change.folder.find(file(part))) for part in parts] for name, parts in groups.items()}
