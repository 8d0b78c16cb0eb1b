select distinct
    workspace_id,
    measurement,
    usage_day,
    price_usd,
    priced_per
from read_parquet($parts, hive_partitioning = false) as pulled
semi join read_parquet($winners, hive_partitioning = false) as slices using (part_id, usage_date, scope)
