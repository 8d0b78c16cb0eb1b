{{ returns_findings() }}

with slices as (
    select distinct
        delivery_id,
        variant,
        billing_period,
        coalesce(payer_account_id, account_id) as payer_account_id
    from {{ source('billing_raw', 'winning_slices') }}
    where raw_table = 'azure_cost_raw'
),

lone_datasets as (
    select
        payer_account_id,
        billing_period,
        min(variant) as dataset
    from slices
    group by payer_account_id, billing_period
    having count(distinct variant) = 1
),

commitments as (
    select distinct
        lines.usage_date,
        lines.payer_account_id,
        lines.billing_period
    from {{ ref('fact_cost_line_items') }} as lines
    -- A FOCUS export of Azure has both costs in one file.
    inner join slices on lines.delivery_id = slices.delivery_id
    where lines.pricing_model = 'committed' and {{ partition_filter('lines.usage_date') }}
)

{% for dataset in ['actual', 'amortized'] %}
    select distinct {{ finding('only_' ~ dataset, vendor="'azure'", subject='commitments.payer_account_id') }}
    from commitments
    inner join lone_datasets
        on
            commitments.payer_account_id = lone_datasets.payer_account_id
            and commitments.billing_period = lone_datasets.billing_period
    where lone_datasets.dataset = '{{ dataset }}'
    {{ 'union all' if not loop.last }}
{% endfor %}
