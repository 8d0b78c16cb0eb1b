-- For each day and scope of a table: the rows that it has now, those that it had before and that have not just
-- expired, and those that are kept as expired. Each parameter is a list of parts.
select
    concat(usage_date, scope) as slice,
    sum(if(part_id in (select unnest($live::text[])), row_count, 0)) as now,
    sum(if(part_id in (select unnest($were_live::text[])), row_count, 0))
        - sum(if(part_id in (select unnest($newly_expired::text[])), row_count, 0)) as before,
    sum(if(part_id in (select unnest($expired::text[])), row_count, 0)) as expired,
    list(part_id) as parts
from all_slices
group by usage_date, scope
