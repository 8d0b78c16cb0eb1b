{{ replace_window(cluster_by=['vendor', 'service']) }}

-- The gate: the marts are built from this table, and it holds only days that passed every blocking check.
-- dbt makes a model wait for a test when all the test's inputs are upstream of it.
-- depends_on: {{ ref('cost_reconciliation_daily') }}
{% set grain = [
    'usage_date', 'usage_month', 'billing_period', 'vendor', 'payer_account_id', 'account_id', 'org_unit_id',
    'service', 'ucm_service', 'ucm_service_family', 'service_category', 'resource_id', 'env', 'app', 'currency',
    'charge_type', 'pricing_model', 'commitment_id', 'commitment_status', 'is_unattributed', 'is_daily_usage',
] | join(', ') %}

with daily as (
    select
        {{ grain }},
        {{ cast_as('sum(line_count)', 'integer') }} as line_count,
        max(last_usage_end) as last_usage_end,
        sum(cost_list_usd) as cost_list_usd,
        sum(commitment_credits_usd) as commitment_credits_usd,
        {{ sum_money() }}
    from {{ ref('int_attributed_days') }}
    group by {{ grain }}
)

select
    daily.*,
    case
        when daily.currency = settings.home_currency then daily.cost_net
        when settings.home_currency = 'USD' then daily.cost_usd
        else {{ divide_money('daily.cost_usd', 'rates.usd_per_unit', 'rate') }}
    end as cost_home
from daily
cross join {{ source('billing_raw', 'config_settings') }} as settings
left join {{ source('billing_raw', 'config_fx_rates') }} as rates
    on settings.home_currency = rates.currency and daily.usage_month = rates.month
