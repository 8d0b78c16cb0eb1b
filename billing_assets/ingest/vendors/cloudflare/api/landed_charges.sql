-- The newest snapshot of each charge, in the order of Charge's fields.
select
    account_id,
    line_item_id,
    period_start,
    period_end,
    amount_usd,
    quantity,
    unit,
    service,
    sku,
    zone_id,
    description
from read_parquet($parts, hive_partitioning = false) as snapshots
semi join read_parquet($winners, hive_partitioning = false) as slices using (part_id, usage_date, scope)
where line_item_id is not null and period_start is not null
qualify row_number() over (partition by account_id, line_item_id, period_start order by snapshot_date desc) = 1
