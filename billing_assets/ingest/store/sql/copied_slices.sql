-- The slices of an entry of [sources], after some of its pieces were copied again. Reads `copied`, `known` and `labels`.
-- A slice that came again unchanged keeps its time, so that its day is not built again.
select copied.*, labels.source_file, coalesce(known.loaded_at, $now) as loaded_at
from copied
inner join labels using (part_id)
left join known using (source_file, usage_date, scope, row_count, row_digest)
union all by name
select * from known semi join labels using (part_id)
