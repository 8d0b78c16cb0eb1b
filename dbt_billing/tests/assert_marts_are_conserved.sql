{{ returns_findings() }}

{% set daily_by_month -%}
    (
        select *, {{ month_start('usage_date') }} as usage_month
        from {{ ref('fct_cost_daily') }}
        where {{ partition_filter(whole_months=true) }}
    )
{%- endset %}

{{ conservation_findings(ref('int_attributed_totals'), ref('fct_cost_daily'), 'attributed to daily') }}

union all

{{ conservation_findings(daily_by_month, ref('fct_cost_monthly'), 'daily to monthly', period='usage_month') }}

union all

select {{ finding(
    'not_conserved',
    subject="'attributed to overview'",
    detail="'cost_usd'",
    actual='sum(overview_usd)',
    expected='sum(attributed_usd)',
    is_blocking='true',
) }}
from (
    select
        usage_date,
        vendor,
        cost_usd as attributed_usd,
        0 as overview_usd
    from {{ ref('int_attributed_totals') }}
    where {{ partition_filter() }}
    union all
    select
        usage_date,
        vendor,
        0 as attributed_usd,
        cost_usd as overview_usd
    from {{ ref('mart_superset_cost_overview') }}
    where {{ partition_filter() }}
) as both_sides
group by usage_date, vendor
having sum(overview_usd) != sum(attributed_usd)
