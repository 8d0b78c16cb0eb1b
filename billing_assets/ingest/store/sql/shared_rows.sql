-- The rows of some parts, summed by day and by which parts hold them how often.
with charges as (
    select part_id, usage_date, row_hash, abs({cost}) as cost from read_parquet($parts, hive_partitioning = false)
),

repeated as (
    select row_hash from charges group by row_hash having min(part_id) <> max(part_id)
),

holders as (
    select usage_date, histogram(part_id) as copies, any_value(cost) as cost
    from charges
    semi join repeated using (row_hash)
    group by usage_date, row_hash
)

select usage_date, copies, count(*), coalesce(sum(cost), 0)::double
from holders
group by usage_date, copies
