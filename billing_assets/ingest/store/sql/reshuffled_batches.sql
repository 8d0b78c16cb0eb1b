-- Batches that left the rewritten shards, or came into them from another shard.
with old as (select usage_date, scope from read_parquet($old, hive_partitioning = false)),

new as (select usage_date, scope from read_parquet($new, hive_partitioning = false)),

other as (select usage_date, scope from read_parquet($other, hive_partitioning = false))

(from old except from new)
union all
((from new except from old) intersect from other)
limit 1
