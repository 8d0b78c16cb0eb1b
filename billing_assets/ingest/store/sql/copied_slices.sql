-- The slices of an entry of [sources], after some of its pieces were copied again. Reads `copied`, `known` and `labels`.
-- A slice that came again unchanged keeps its time, so that its day is not built again.
with first_seen as (
    select source_file, usage_date, scope, row_count, row_digest, min(loaded_at) as loaded_at from known group by all
)

select copied.*, labels.source_file, coalesce(first_seen.loaded_at, $now) as loaded_at
from copied
inner join labels using (part_id)
left join first_seen using (source_file, usage_date, scope, row_count, row_digest)
union all by name
select * from known semi join labels using (part_id) anti join copied using (part_id)
