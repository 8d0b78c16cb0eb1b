select
    raw_table,
    list_sort(list(distinct part_id)) as parts,
    sum(row_count) as row_count,
    max(usage_date) as last_day,
    max(loaded_at) as loaded_at,
    md5(sum(identity)::text) as digest
from winning_slices
group by raw_table
order by raw_table
