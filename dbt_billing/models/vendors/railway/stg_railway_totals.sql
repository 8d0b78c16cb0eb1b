-- What the pulls bill, per day. Written apart from stg_railway, so that each checks the other.
with priced as (
    select
        part_id,
        workspace_id,
        cycle_start,
        usage_date,
        scope,
        sum(case when measurement = 'PLAN_FEE' then price_usd end) as fee,
        sum(
            case
                when measurement = 'PLAN_FEE' then 0
                else {{ divide_money(multiply_money('price_usd', 'quantity'), 'priced_per') }}
            end
        ) as used
    from {{ source('billing_raw', 'railway_usage_raw') }}
    group by part_id, workspace_id, cycle_start, usage_date, scope
),

cycles as (
    select
        *,
        sum(used) over (partition by part_id, workspace_id, cycle_start) as used_in_cycle
    from priced
)

select
    cycles.usage_date,
    'railway' as vendor,
    'USD' as currency,
    sum(
        cycles.used + case when cycles.fee > cycles.used_in_cycle then cycles.fee - cycles.used_in_cycle else 0 end
    ) as raw_total
from cycles
inner join {{ source('billing_raw', 'winning_slices') }} as slices
    on cycles.part_id = slices.part_id and cycles.usage_date = slices.usage_date and cycles.scope = slices.scope
where slices.raw_table = 'railway_usage_raw'
group by cycles.usage_date
