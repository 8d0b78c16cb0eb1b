-- Cells of two deliveries that both count, though one may be the other with a column lost or a time cut short.
create or replace temp table twin_cells as
with counting as (
    select cells.*, books.* exclude (book), sources.own_lane, sources.sequence, sources.is_new
    from cells
    anti join losses using (cell)
    inner join books using (book)
    inner join sources using (source)
    where
        cells.scope is not null and sources.competes
        and not (sources.is_table or sources.takes_snapshots or sources.only_checks)
),

keyed as (
    select
        *,
        -- Batches that were written at different times are different money.
        coalesce(date_trunc('minute', reported_at), timestamp 'epoch') as written_at,
        coalesce(division, '') as its_division
    from counting
)

select
    later.source as later,
    earlier.source as earlier,
    later.billing_period <> earlier.billing_period as differ_in_period,
    unnest([later.cell, earlier.cell]) as cell
from keyed as later
inner join keyed as earlier using (raw_table, vendor, account_id, usage_date, own_lane, written_at, its_division)
where
    later.is_new
    and (not earlier.is_new or (later.sequence, later.source) > (earlier.sequence, earlier.source))
    and coalesce(later.branch = earlier.branch, true)
    and (
        later.scope = earlier.scope
        or (later.branch, later.billing_period, later.reported_at)
        is distinct from (earlier.branch, earlier.billing_period, earlier.reported_at)
    );

select later, earlier, bool_and(differ_in_period) from twin_cells group by later, earlier order by later, earlier
