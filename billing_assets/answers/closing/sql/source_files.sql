-- The files that a month's charges were built from.
with lines as (
    select usage_date, {columns} from billing_norm.fact_cost_line_items
    where not ({unfinished})
    union all
    -- Where a run was blocked or cut off, the fact has lines that no mart shows.
    select usage_date, {columns} from billing_attrib.int_passed_lines
    where {unfinished}
)

select distinct {columns} from lines
where usage_date between @first and @last and source_file is not null

union all

-- The parts of a prepaid fee name no file, and the fee may be billed in another month.
select {columns} from billing_norm.int_prepaid_fees
where term_start <= @last and term_end >= @first
