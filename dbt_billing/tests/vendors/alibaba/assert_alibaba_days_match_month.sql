{{ returns_findings() }}

with monthly as (
    select
        usage_month,
        account_id,
        currency,
        sum(cost_net) as monthly_total
    from {{ ref('int_alibaba_monthly') }}
    where {{ partition_filter('usage_month', whole_months=true) }}
    group by usage_month, account_id, currency
),

daily as (
    select
        usage_date,
        billing_period,
        account_id,
        currency,
        sum(cost_net) as day_total
    from {{ ref('fact_cost_line_items') }}
    where vendor = 'alibaba' and {{ partition_filter(whole_months=true) }}
    group by usage_date, billing_period, account_id, currency
),

running as (
    select
        *,
        sum(day_total) over (partition by billing_period, account_id, currency order by usage_date) as total_so_far
    from daily
),

compared as (
    select
        monthly.usage_month,
        monthly.account_id,
        monthly.currency,
        monthly.monthly_total,
        settings.reconciliation_floor,
        coalesce(sum(running.day_total), 0) as daily_total,
        count(running.usage_date) as loaded_days,
        max({{ month_start(add_days('running.usage_date', 1)) }}) > monthly.usage_month as has_last_day,
        min(abs(running.total_so_far - monthly.monthly_total)) as closest_so_far
    from monthly
    cross join {{ source('billing_raw', 'config_settings') }} as settings
    left join running
        on
            monthly.usage_month = running.billing_period
            and monthly.account_id = running.account_id
            and monthly.currency = running.currency
    group by
        monthly.usage_month, monthly.account_id, monthly.currency, monthly.monthly_total, settings.reconciliation_floor
)

select {{ finding(
    'differs',
    usage_date='null',
    vendor="'alibaba'",
    subject="'account ' || account_id || ' in ' || substr(" ~ cast_as('usage_month', 'text') ~ ", 1, 7)",
    detail="currency || ' over ' || " ~ cast_as('loaded_days', 'text') ~ " || ' loaded day(s)'",
    actual='daily_total',
    expected='monthly_total',
) }}
from compared
where
    abs(daily_total - monthly_total) > reconciliation_floor
    -- In an open month, a monthly bill that equals the days up to an earlier one was only taken sooner.
    and (loaded_days = 0 or has_last_day or closest_so_far > reconciliation_floor)
