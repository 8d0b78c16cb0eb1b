-- The rows of some pieces, each under its part and with its number.
select
    case concat(source_table, '$', piece) {parts} end as part_id,
    row_number() over (partition by source_table, piece, usage_date, scope order by row_hash) as source_row,
    *
from ({rows})
