-- One row per GitHub charge. Included minutes and storage come as a discount, not as a credit.
with charges as (
    select
        'github' as vendor,
        product as service,
        {{ cast_as('null', 'text') }} as service_family,
        sku,
        {{ cast_as('null', 'text') }} as region,
        repository as resource_id,
        organization as payer_account_id,
        organization as account_id,
        usage_start,
        {{ add_days('usage_date', 1) }} as usage_end,
        usage_date,
        {{ month_start('usage_date') }} as billing_period,
        quantity as usage_amount,
        unit_type as usage_unit,
        'usage' as charge_type,
        'on_demand' as pricing_model,
        'USD' as currency,
        gross_amount as cost_list,
        net_amount as cost_unblended,
        0 as credits,
        net_amount as cost_net,
        net_amount as cost_amortized,
        {{ json_object_text({
            'account_id': 'organization',
            'cost_center': 'cost_center_name',
            'username': 'username',
            'workflow_path': 'workflow_path',
            'model': 'model',
        }) }} as labels,
        {{ cast_as('null', 'text') }} as tags_flat,
        {{ origin() }}
    from {{ ref('stg_github') }}
)

select {{ line_item_columns() }}
from charges
