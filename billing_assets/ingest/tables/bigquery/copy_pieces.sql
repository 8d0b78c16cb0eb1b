-- Sets the rows of some pieces aside, so that the rows that are checked, counted and inserted are the same ones.
create table {staged}
options (expiration_timestamp = timestamp_add(current_timestamp(), interval 1 day))
as
select
    case concat(source_table, '$', piece) {parts} end as part_id,
    row_number() over (partition by source_table, piece, usage_date, scope order by row_hash) as source_row,
    *
from ({rows})
