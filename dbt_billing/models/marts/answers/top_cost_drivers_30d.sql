-- One row per resource that cost anything in the newest 30 days, or in the 30 before.
with period as (
    select max(last_usage_date) as last_day from {{ ref('mart_vendor_progress') }}
),

lines as (
    select
        daily.vendor,
        daily.service,
        daily.resource_id,
        daily.cost_usd,
        daily.usage_date > {{ add_days('period.last_day', -30) }} as is_recent
    from {{ ref('int_cost_daily') }} as daily
    cross join period
    where
        {{ prune_to_newest_days('daily.usage_date', ref('mart_vendor_progress'), 60) }}
        and daily.usage_date between {{ add_days('period.last_day', -59) }} and period.last_day
),

drivers as (
    select
        vendor,
        service,
        resource_id,
        sum(case when is_recent then cost_usd else 0 end) as cost_usd,
        sum(case when is_recent then 0 else cost_usd end) as previous_cost_usd
    from lines
    group by vendor, service, resource_id
)

select
    vendor,
    service,
    resource_id,
    cost_usd,
    previous_cost_usd,
    cost_usd - previous_cost_usd as change_usd,
    row_number() over (order by cost_usd desc, vendor asc, service asc, resource_id asc nulls last) as cost_rank
from drivers
where cost_usd != 0 or previous_cost_usd != 0
