"""A backfill is one run.

Dagster would launch one for each layer of partitioned or unpartitioned assets, though any of them builds the whole
graph. So the first takes all the backfill's days, and the others are not needed.
"""

from collections.abc import Collection
from datetime import date

import dagster as dg

from billing_assets.build.days import every_day
from billing_assets.defs.dagster_internals import BACKFILL_ID_TAG, backfill_partitions


def chosen_days(context: dg.AssetExecutionContext) -> list[date]:
    """The days that were picked in the UI, if any."""
    if keys := backfill_partitions(context):
        return sorted(map(date.fromisoformat, keys))
    if context.has_partition_key_range:
        chosen = context.partition_key_range
        return every_day(date.fromisoformat(chosen.start), date.fromisoformat(chosen.end))
    return [date.fromisoformat(context.partition_key)] if context.has_partition_key else []


def drop_needless_runs(context: dg.AssetExecutionContext, made: Collection[dg.AssetKey]) -> None:
    """Take the backfill's other runs off the queue, where this one has made their assets."""
    if not backfill_partitions(context):
        return
    tags = {BACKFILL_ID_TAG: context.run.tags[BACKFILL_ID_TAG]}
    for run in context.instance.get_runs(dg.RunsFilter(tags=tags, statuses=[dg.DagsterRunStatus.QUEUED])):
        if run.asset_selection and run.asset_selection <= set(made):
            context.instance.delete_run(run.run_id)
