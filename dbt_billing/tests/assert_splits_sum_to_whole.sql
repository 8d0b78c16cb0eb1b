{{ returns_findings() }}

-- Splits are redone for all days on every run, so all are checked, and findings carry no day.
with both_sides as (
    select
        usage_date,
        vendor,
        env,
        app as source_app,
        cost_usd as whole_usd,
        0 as parts_usd
    from {{ ref('int_cost_by_day') }}
    union all
    select
        usage_date,
        vendor,
        env,
        source_app,
        0 as whole_usd,
        cost_usd as parts_usd
    from {{ ref('fct_cost_allocated') }}
),

differing as (
    select
        usage_date,
        vendor,
        source_app,
        sum(whole_usd) as whole_usd,
        sum(parts_usd) as parts_usd
    from both_sides
    group by usage_date, vendor, env, source_app
    having sum(both_sides.whole_usd) is distinct from sum(both_sides.parts_usd)
)

select {{ finding(
    'parts_differ', usage_date='null', subject='source_app', detail='min(differing.usage_date)',
    actual='sum(parts_usd)', expected='sum(whole_usd)', is_blocking='true',
) }}
from differing
group by differing.vendor, differing.source_app
