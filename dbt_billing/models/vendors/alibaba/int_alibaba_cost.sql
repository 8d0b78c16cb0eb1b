-- One row per daily Alibaba Cloud charge. The day is the vendor's own, in China time.
with lines as (
    select
        *,
        -- The console's names mean pay-as-you-go, free quota and prepaid subscription.
        case
            when line_type is null or lower(line_type) in ('payasyougobill', '云资源按量费用', '免费额度') then 'usage'
            when lower(line_type) in ('subscriptionorder', '订阅预付费用') then 'purchase'
            when lower(line_type) in ('refund', 'adjustment') then 'adjustment'
        end as known_charge_type
    from {{ ref('stg_alibaba_daily') }}
),

charges as (
    select
        'alibaba' as vendor,
        product_code as service,
        {{ cast_as('null', 'text') }} as service_family,
        billing_item as sku,
        region,
        instance_id as resource_id,
        payer_account_id,
        account_id,
        {{ whole_day('usage_date') }},
        usage_date,
        billing_period,
        usage_amount,
        usage_unit,
        coalesce(known_charge_type, 'usage') as charge_type,
        case when coalesce(known_charge_type, 'usage') = 'usage' then 'on_demand' end as pricing_model,
        currency,
        list_amount as cost_list,
        amount_after_discount as cost_unblended,
        -coupons as credits,
        net_amount as cost_net,
        net_amount as cost_amortized,
        {{ json_object_text({
            'account_id': 'account_id',
            'financial_unit': 'financial_unit',
            'resource_group': 'resource_group',
        }) }} as labels,
        instance_tags as tags_flat,
        account_id || ':' || financial_unit as account_key_preferred,
        case when known_charge_type is null then 'line type ' || line_type end as unknown_code,
        {{ origin() }}
    from lines
)

select {{ line_item_columns(extras=['account_key_preferred', 'unknown_code']) }}
from charges
