-- One row per Anthropic charge. The workspace is the account. It also stands for the payer, since
-- only a pull names the organization.
with charges as (
    select
        'anthropic' as vendor,
        'Claude API' as service,
        {{ cast_as('null', 'text') }} as service_family,
        coalesce(model, cost_type, description) as sku,
        {{ cast_as('null', 'text') }} as region,
        api_key as resource_id,
        workspace as payer_account_id,
        workspace as account_id,
        starting_at as usage_start,
        {{ add_days('usage_date', 1) }} as usage_end,
        usage_date,
        {{ month_start('usage_date') }} as billing_period,
        {{ cast_as('null', 'money') }} as usage_amount,
        {{ cast_as('null', 'text') }} as usage_unit,
        'usage' as charge_type,
        'on_demand' as pricing_model,
        currency,
        list_price_usd as cost_list,
        amount as cost_unblended,
        0 as credits,
        amount as cost_net,
        amount as cost_amortized,
        {{ json_object_text({
            'account_id': 'workspace',
            'organization_id': 'organization_id',
            'workspace_id': 'workspace_id',
            'description': 'description',
            'model': 'model',
            'cost_type': 'cost_type',
            'token_type': 'token_type',
            'context_window': 'context_window',
            'service_tier': 'service_tier',
        }) }} as labels,
        {{ cast_as('null', 'text') }} as tags_flat,
        {{ origin() }}
    from {{ ref('stg_anthropic') }}
)

select {{ line_item_columns() }}
from charges
