-- What the pulls bill, per day. Written apart from stg_railway, so that each checks the other.
with priced as (
    select
        part_id,
        workspace_id,
        cycle_start,
        usage_date,
        scope,
        sum(case when measurement = 'PLAN_FEE' then price_usd end) as fee,
        sum(case when measurement = 'INVOICE' then price_usd end) as invoiced,
        sum(
            case
                when measurement in ('PLAN_FEE', 'INVOICE') then 0
                else {{ divide_money(multiply_money('price_usd', 'quantity'), 'priced_per') }}
            end
        ) as used
    from {{ source('billing_raw', 'railway_usage_raw') }}
    group by part_id, workspace_id, cycle_start, usage_date, scope
),

with_fees as (
    select
        *,
        used + greatest(coalesce(fee - sum(used) over (partition by part_id, workspace_id, cycle_start), 0), 0) as known
    from priced
),

cycles as (
    select
        *,
        invoiced - sum(known) over (partition by part_id, workspace_id, cycle_start) as rest
    from with_fees
)

select
    cycles.usage_date,
    'railway' as vendor,
    'USD' as currency,
    sum(cycles.known + coalesce(cycles.rest, 0)) as raw_total
from cycles
inner join {{ source('billing_raw', 'winning_slices') }} as slices
    on cycles.part_id = slices.part_id and cycles.usage_date = slices.usage_date and cycles.scope = slices.scope
where slices.raw_table = 'railway_usage_raw'
group by cycles.usage_date
