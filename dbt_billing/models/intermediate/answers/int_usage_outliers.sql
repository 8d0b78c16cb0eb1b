{{ config(schema='billing_attrib') }}
{{ replace_window(stage='compared') }}

-- One row per surprise, with the resource that moved most. A day is judged by the 31 before it, so a run replaces
-- the 31 days after its own too, and reads no further back than it must.
{% set series = 'vendor, account_id, service' %}
{% set series_day = 'usage_date, ' ~ series %}

with outliers as (
    select * from {{ ref('int_usage_surprises') }}
),

-- Weighted so that a resource's sum is its change from the earlier weekdays' mean, times their number.
compared_days as (
    select
        {{ series_day }},
        usage_date as compared_date,
        weeks_compared as weight
    from outliers
    union all
    select
        {{ series_day }},
        {{ add_days('usage_date', '-weeks.days_back') }} as compared_date,
        -1 as weight
    from outliers
    cross join ({{ numbers('days_back', [7, 14, 21, 28]) }}) as weeks
),

resource_days as (
    select
        usage_date as compared_date,
        {{ series }},
        resource_id,
        cost_usd
    from {{ ref('int_cost_daily') }}
    where {{ partition_filter_with_history('usage_date', 'compared', 31) }} and is_daily_usage
),

moves as (
    select
        {{ series_day }},
        resource_days.resource_id,
        sum(resource_days.cost_usd * compared_days.weight) as weighted_usd
    from compared_days
    inner join resource_days using (compared_date, {{ series }})
    group by {{ series_day }}, resource_days.resource_id
)

select
    {{ series_day }},
    outliers.expected_usd,
    outliers.actual_usd,
    outliers.is_monthly_fee,
    moves.resource_id,
    {{ divide_money('moves.weighted_usd', 'outliers.weeks_compared') }} as resource_change_usd
from outliers
left join moves using ({{ series_day }})
qualify row_number() over (
    partition by {{ series_day }}
    order by
        case when outliers.actual_usd > outliers.expected_usd then -moves.weighted_usd else moves.weighted_usd end,
        moves.resource_id nulls last
) = 1
