{{ replace_window(cluster_by=['vendor', 'service']) }}
{{ config(post_hook="{{ drop_last_good([ref('fact_cost_line_items'), ref('int_attribution_decisions')]) }}") }}

-- The gate: the marts are built from this table, and it holds only days that passed every blocking check.
-- dbt makes a model wait for a test when all the test's inputs are upstream of it.
-- depends_on: {{ ref('cost_reconciliation_daily') }}
{% set item = [
    'vendor', 'payer_account_id', 'account_id', 'service', 'resource_id', 'currency', 'charge_type', 'pricing_model',
    'commitment_id', 'commitment_status', 'region',
] | join(', ') %}
{% set grain = dimension_columns() ~ [
    'usage_date', 'usage_month', 'billing_period', 'org_unit_id', 'env', 'app', 'ucm_service', 'ucm_service_family',
    'service_category', 'is_unattributed', 'is_daily_usage', 'is_daily_fee', 'is_postdated', 'is_prepaid_part',
    'prepaid_on', 'invoice_id',
] | join(', ') %}

-- Subjects that differ only in what the marts leave out are one item. Its key is quicker to group by than its text.
with items as (
    select
        {{ item }},
        subject_key,
        min(subject_key) over (partition by {{ item }}) as item_key
    from {{ ref('int_subjects') }}
),

decisions as (
    select * from {{ ref('int_attribution_decisions') }}
    where {{ partition_filter() }}
),

subject_days as (
    select
        *,
        {{ month_start('usage_date') }} as usage_month
    from {{ ref('int_subject_days') }}
    where {{ partition_filter() }}
),

owned as (
    select
        *,
        {{ is_unattributed() }} as is_unattributed,
        items.charge_type = 'usage' and subject_days.lasts_a_day_at_most and not subject_days.is_postdated
            as is_daily_usage,
        -- Such as a savings plan's hourly fee. Only a commitment's periodic fee is a purchase with a status.
        items.charge_type = 'purchase' and items.commitment_status is not null and subject_days.lasts_a_day_at_most
            as is_daily_fee
    from subject_days
    left join items using (subject_key)
    left join decisions using (usage_date, subject_key)
),

daily as (
    select
        {{ grain }},
        item_key,
        {{ cast_as('sum(line_count)', 'integer') }} as line_count,
        max(last_usage_end) as last_usage_end,
        sum(cost_list_usd) as cost_list_usd,
        sum(commitment_credits_usd) as commitment_credits_usd,
        sum(case when commitment_credits_usd < 0 then -commitment_credits_usd else 0 end) as credited_usage_usd,
        coalesce(sum(positive_cost_usd), 0) as positive_cost_usd,
        {{ sum_money() }}
    from owned
    group by {{ grain }}, item_key
),

described as (
    select
        {{ grain }},
        {{ item }},
        daily.line_count,
        daily.last_usage_end,
        daily.cost_list_usd,
        daily.commitment_credits_usd,
        daily.credited_usage_usd,
        daily.positive_cost_usd,
        {{ money_columns() | join(', ') }}
    from daily
    left join items on daily.item_key = items.subject_key
)

select
    described.*,
    settings.home_currency,
    {{ in_home('described', 'cost_net', 'cost_usd') }} as cost_home,
    {{ in_home('described', 'cost_amortized', 'cost_amortized_usd') }} as cost_amortized_home
from described
cross join {{ source('billing_raw', 'config_settings') }} as settings
left join {{ source('billing_raw', 'config_fx_rates') }} as rates
    on settings.home_currency = rates.currency and {{ rate_month('described') }} = rates.month
{{ in_order_of_days() }}
