{{ config(schema='billing_attrib') }}
{{ working_step() }}

-- One row per day, vendor, account and service whose usage is far from what the 31 days before it suggest.
{% set series = 'vendor, account_id, service' %}
{% set series_day = 'usage_date, ' ~ series %}

with settings as (
    select * from {{ source('billing_raw', 'config_settings') }}
),

daily as (
    select * from {{ ref('int_usage_series') }}
),

same_weekdays as (
    select
        {{ add_days('daily.usage_date', 'weeks.days_back') }} as usage_date,
        {{ series }},
        weeks.days_back,
        daily.usage_date as earlier_date,
        daily.usage_usd as earlier_usd
    from daily
    cross join ({{ numbers('days_back', [7, 14, 21, 28]) }}) as weeks
),

-- A return to the usual level of its weekday is never an outlier, whatever came just before.
unusual as (
    select
        {{ series_day }},
        daily.usage_usd as actual_usd,
        usual.usual_usd,
        usual.sample_size as weeks_compared
    from daily
    inner join ({{ medians('same_weekdays', series_day, 'earlier_usd', 'usual_usd') }}) as usual
        using ({{ series_day }})
    cross join settings
    where
        {{ partition_filter(stage='compared') }}
        and abs(daily.usage_usd - usual.usual_usd) >= settings.anomaly_floor_usd
        and 2 * abs(daily.usage_usd - usual.usual_usd)
        >= {{ multiply_money('abs(usual.usual_usd)', 'settings.anomaly_share') }}
),

-- How each of the three days before compares with its own earlier weeks.
run_ups as (
    select
        {{ add_days('usage_date', 'recent.days_before') }} as usage_date,
        {{ series }},
        same_weekdays.days_back,
        daily.usage_usd as now_usd,
        same_weekdays.earlier_usd as then_usd
    from daily
    inner join same_weekdays using ({{ series_day }})
    cross join ({{ numbers('days_before', [1, 2, 3]) }}) as recent
),

-- Up to twelve: each earlier weekday, moved as each of those days has moved. Next to nothing gives no ratio.
estimates as (
    select
        {{ series_day }},
        case
            when then_usd >= 1 and 10 * then_usd >= abs(earlier_usd)
                then {{ multiply_money('now_usd', divide_money('earlier_usd', 'then_usd')) }}
            else earlier_usd + now_usd - then_usd
        end as estimate_usd
    from unusual
    inner join same_weekdays using ({{ series_day }})
    inner join run_ups using ({{ series_day }}, days_back)
),

expected as (
    {{ medians('estimates', series_day, 'estimate_usd', 'estimated_usd') }}
),

deviations as (
    select
        {{ series_day }},
        abs(estimates.estimate_usd - expected.estimated_usd) as deviation_usd
    from estimates
    inner join expected using ({{ series_day }})
),

scored as (
    select
        {{ series_day }},
        unusual.actual_usd,
        unusual.weeks_compared,
        coalesce(expected.estimated_usd, unusual.usual_usd) as expected_usd,
        coalesce(noise.noise_usd, 0) as noise_usd
    from unusual
    left join expected using ({{ series_day }})
    left join ({{ medians('deviations', series_day, 'deviation_usd', 'noise_usd') }}) as noise using ({{ series_day }})
    where expected.estimated_usd is not null or unusual.weeks_compared > 1
),

earlier_days as (
    select
        {{ series }},
        usage_date as compared_date,
        usage_usd as daily_usd
    from daily
),

-- How far the same day of the month before stood over its weekday a week later. Last days of months go together.
{% set days_back %}
    extract(day from case
        when scored.usage_date = last_day(scored.usage_date) then scored.usage_date
        else {{ add_days(month_start('scored.usage_date'), -1) }}
    end)
{% endset %}
monthly_peaks as (
    select
        {{ series_day }},
        sum(daily_usd * weight) as peak_usd
    from (
        select
            {{ series_day }},
            {{ add_days('scored.usage_date', 'sides.days_after - ' ~ days_back) }} as compared_date,
            case when sides.days_after = 0 then 1 else -1 end as weight
        from scored
        cross join ({{ numbers('days_after', [0, 7]) }}) as sides
    ) as wanted
    inner join earlier_days using ({{ series }}, compared_date)
    group by {{ series_day }}
    having count(*) = 2
)

select
    scored.*,
    -- Some vendors bill a monthly fee as one day's usage: a rise within a tenth of the one a month before.
    coalesce(10 * abs(actual_usd - expected_usd - peak_usd) <= actual_usd - expected_usd, false) as is_monthly_fee
from scored
left join monthly_peaks using ({{ series_day }})
cross join settings
where
    abs(actual_usd - expected_usd) >= greatest(
        settings.anomaly_floor_usd,
        {{ multiply_money('abs(expected_usd)', 'settings.anomaly_share') }},
        3 * noise_usd
    )
    -- With fewer weeks, one earlier spike would make an ordinary day look like a drop.
    and (actual_usd > expected_usd or weeks_compared >= 3)
