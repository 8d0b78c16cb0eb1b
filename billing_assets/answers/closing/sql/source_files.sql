-- The files that a month's charges were built from.
select
    vendor,
    service,
    source_file,
    delivery_id,
    loaded_at
from billing_norm.fact_cost_line_items
where usage_date between @first and @last and source_file is not null and not ({unfinished})
group by vendor, service, source_file, delivery_id, loaded_at

union all

-- Where a run was blocked or cut off, the fact has lines that no mart shows.
select
    vendor,
    service,
    source_file,
    delivery_id,
    loaded_at
from billing_attrib.int_passed_lines
where usage_date between @first and @last and source_file is not null and ({unfinished})
group by vendor, service, source_file, delivery_id, loaded_at

union all

-- The parts of a prepaid fee name no file, and the fee may be billed in another month.
select
    vendor,
    service,
    source_file,
    delivery_id,
    loaded_at
from billing_norm.int_prepaid_fees
where term_start <= @last and term_end >= @first
